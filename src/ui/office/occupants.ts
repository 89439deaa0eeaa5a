// Decides who is in the Office, and in which room.
import type { MemberInfo } from '../../protocol/members.ts';
import type { OutsideEvent } from '../../protocol/office.ts';
import { ROOMS, type Room } from '../../protocol/runs.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import { oneLine } from '../../protocol/text.ts';
import { memberLook } from '../look.ts';
import type { Span, Tone } from '../surface.ts';
import { toneOf } from './art.ts';

/** A session that is silent for this long is no longer shown, because a killed session never reports its end. */
const SILENCE_MS = 60 * 60_000;

/** Someone with a sprite: a member, an outside session or one of its subagents. */
export interface Occupant {
  name: string;
  /** Its name in the tabs: a member's name, or the name of its session. */
  source: string;
  isMember: boolean;
  room: Room;
  shirt: Tone;
  glyph: Span;
  state: MemberInfo['state'];
  about: string;
}

/** Finds a persona's room, by the persona's name in lower case. */
type Homes = (persona: string) => Room | undefined;

/** An outside session's name. It has a space, so no member can have the same name. */
export const sessionName = (mark: string): string => `session ${mark}`;

/** Everyone in the Office, in the order of the rooms. */
export function occupantsOf(snapshot: Snapshot, outside: OutsideEvent[], homes: Homes): Occupant[] {
  const members = snapshot.members.map((member): Occupant => {
    const { name, client, state, outcome, detail, persona, role, task } = member;
    const facts = [client, persona !== name && persona, role, task, outcome ?? state, detail];
    return {
      name,
      state,
      source: name,
      isMember: true,
      shirt: toneOf(name),
      glyph: memberLook(member).glyph,
      room: (persona && homes(persona)) || roomByWork(member, snapshot),
      about: oneLine(facts.filter(Boolean).join(' · ')),
    };
  });
  return [...members, ...visitors(outside, homes)].sort((a, b) => ROOMS.indexOf(a.room) - ROOMS.indexOf(b.room));
}

function roomByWork({ name, role, task }: MemberInfo, { tasks }: Snapshot): Room {
  const isReviewer = tasks.some(({ id, worker }) => id === task && worker !== name);
  if (role === 'tester' || isReviewer) return 'qa-lab';
  if (role === 'coordinator') return 'meeting';
  return role === 'worker' || task ? 'field' : 'think-tank';
}

/** Plays the outside events through, to see who is there and at work now. */
function visitors(events: OutsideEvent[], homes: Homes): Occupant[] {
  type Work = 'working' | 'named' | 'done';
  const sessions = new Map<string, { at: number; agents: Map<string, Work> }>();
  for (const { mark, at, type, agent, isMention } of events) {
    // The session itself is the agent with no name.
    const agents = sessions.get(mark)?.agents ?? new Map<string, Work>([['', 'working']]);
    sessions.set(mark, { at, agents });
    const finish = (isOver: (name: string, work: Work) => boolean) => {
      for (const [name, work] of agents) if (isOver(name, work)) agents.set(name, 'done');
    };
    if (type === 'session.start') agents.set('', 'working');
    else if (type === 'agent.dispatched') agents.set(agent, isMention ? 'named' : 'working');
    else if (type === 'agent.completed') finish((name) => (agent ? name === agent : name !== ''));
    // A subagent may work on in the background. A subagent that was only named never reports an end.
    else if (type === 'session.end') finish((name, work) => name === '' || work === 'named');
    else if (type === 'session.left') sessions.delete(mark);
  }
  const present = [...sessions].filter(([, { at }]) => Date.now() - at < SILENCE_MS);
  return present.flatMap(([mark, { agents }]) =>
    [...agents].map(([agent, work]): Occupant => {
      const source = sessionName(mark);
      const state = work === 'done' ? 'idle' : 'working';
      return {
        source,
        state,
        isMember: false,
        shirt: toneOf(source),
        name: agent ? `${mark}·${agent}` : source,
        room: agent ? (homes(agent) ?? 'field') : 'meeting',
        glyph: memberLook({ state } as MemberInfo).glyph,
        about: `${agent ? `subagent of ${source}` : 'started outside crew'} · ${state}`,
      };
    }),
  );
}
