import type { Operation } from '../declare.ts';
import { EXIT } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { BACKENDS, type MemberInfo, type Role } from '../members.ts';
import { type Deliveries, hasGoneWrong } from '../messages.ts';
import type { Outcome, Texts } from '../outcome.ts';
import { age, listing } from '../table.ts';
import { oneLine, plural } from '../text.ts';
import { delivered, deliveryLine } from './mail.ts';
import { client, name, permissions } from './params.ts';

export const MEMBER_OPERATIONS = {
  start: {
    summary: 'Summon the lead, who coordinates the crew',
    params: { client },
    examples: ['crew start --client claude'],
    server: 'start',
  },
  summon: {
    summary: 'Start a member: an agent client, a shell or any program',
    params: {
      name: { ...name, help: 'A name without spaces; letter case does not matter' },
      message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, help: 'Its first message' },
      client,
      persona: { type: 'string', value: 'P', help: 'Its persona; by default your own with its name, if there is one' },
      role: { type: 'string', value: 'R', help: 'coordinator, worker or tester' },
      model: { type: 'string', value: 'M', help: "The client's name for a model" },
      effort: { type: 'string', value: 'E', help: "The client's name for a level of effort" },
      permissions: { ...permissions, help: 'What it may do without asking' },
      cwd: {
        type: 'string',
        value: 'DIR',
        help: 'Where it works, in its worktree if it has one; the current folder by default',
      },
      worktree: { type: 'boolean', help: 'Give it a prepared worktree, on a branch with its name' },
      backend: { type: 'string', value: 'B', choices: BACKENDS, notForTools: true, help: 'What holds its terminal' },
      slot: {
        type: 'number',
        value: 'N',
        notForTools: true,
        help: 'Its place in the sidebar; the first free one by default',
      },
      command: { type: 'list', trailing: true, notForTools: true, help: 'Run this program instead of a client' },
    },
    examples: [
      'crew summon flint "Fix the failing test" --client codex',
      'crew summon sh --client shell',
      'crew summon web -- npm run dev',
    ],
    server: 'start',
    isTool: true,
  },
  list: {
    summary: 'List the members and their states',
    params: { all: { type: 'boolean', help: 'Those of other crews and stations too, by address' } },
    examples: ['crew list --json'],
    server: 'running',
    isTool: true,
  },
  role: {
    summary: "Take, give or end a role; with no argument, show or infer one's own",
    params: {
      role: { type: 'string', positional: true, help: 'coordinator, worker, tester or none' },
      member: { type: 'string', value: 'NAME', help: "Whose role; one's own by default" },
    },
    examples: ['crew role tester --member ada'],
    server: 'running',
    isTool: true,
  },
  reset: {
    summary: "Clear a member's conversation and ask it to recall where it was",
    params: { name },
    server: 'running',
  },
  release: {
    summary: 'End a member and every process that it started',
    params: { name },
    server: 'stored',
    isTool: true,
  },
  clear: { summary: 'Release every member; queued messages are kept', params: {}, server: 'stored' },
  stop: { summary: 'End the server and all members, who can be resumed', params: {}, server: 'running' },
  resume: {
    summary: 'Bring stopped and exited members back, each in its own conversation',
    params: { name: { ...name, required: false, help: 'Only this member' } },
    server: 'stored',
  },
  register: {
    summary: 'List an agent that runs in a terminal of its own; it takes no messages',
    params: {
      name,
      client: { ...client, help: 'Its client' },
      backend: { type: 'string', value: 'B', choices: ['external', ...BACKENDS], help: 'What holds its terminal' },
      pid: {
        type: 'number',
        value: 'PID',
        help: "The client's process; by default, the client that runs this command",
      },
    },
    examples: ['crew register scout --client codex --pid 4242'],
    server: 'start',
  },
  deregister: {
    summary: 'Take an external member off the list, without ending it',
    params: {
      name,
      instance: { type: 'string', value: 'ID', help: 'Only if this is still the id that register gave' },
    },
    server: 'stored',
  },
  watchdog: {
    summary: 'Nudge the lead whenever it has been idle for too long',
    params: { action: { type: 'string', positional: true, choices: ['status', 'on', 'off'], help: 'What to do' } },
    server: 'running',
  },
  rename: {
    summary: 'Give this crew another name',
    params: { name: { ...name, help: 'The new name' } },
    server: 'start',
  },
  interrupt: {
    summary: 'Send Esc to every working agent',
    params: {},
    server: 'running',
    personOnly: true,
    hidden: true,
  },
} as const satisfies Record<string, Operation>;

type Summoned = MemberInfo & Deliveries & { notes: string[] };

export interface MemberResults {
  start: Summoned;
  summon: Summoned;
  list: MemberInfo[];
  role: { name: string; role: Role | null; card: string };
  reset: Deliveries;
  release: { name: string };
  clear: { released: string[] };
  stop: { stopped: string[] };
  resume: { resumed: string[]; failed: { name: string; reason: string }[] };
  register: MemberInfo & { instance: string | null };
  deregister: { name: string; removed: boolean };
  watchdog: { on: boolean; timeoutSeconds: number; message: string };
  rename: { name: string };
  interrupt: { interrupted: string[] };
}

export const MEMBER_TEXTS: Texts<MemberResults> = {
  summon: summoned,
  start: summoned,
  reset: delivered,
  release: ({ name }) => ({ out: `Released ${name}.\n` }),
  clear: ({ released }) => ({ out: `Released ${plural(released.length, 'member')}.\n` }),
  stop: ({ stopped }) => ({
    out: `Stopped ${plural(stopped.length, 'member')}.${stopped.length > 0 ? ' crew resume brings them back.' : ''}\n`,
  }),
  register: ({ name, backend, pid }) => ({ out: `${name} is registered: ${backend}, process ${pid}.\n` }),
  deregister: ({ name, removed }) =>
    removed ? { out: `Deregistered ${name}.\n` } : { note: 'That registration has ended already.' },
  rename: ({ name }) => ({ out: `This crew is now named ${name}.\n` }),
  role: ({ role, card }) => ({ out: `crew: ${role ?? 'no role'}\n${card.replace(/^crew: [a-z ]+\. (.*)$/s, '$1\n')}` }),
  watchdog: ({ on }) => ({ out: on ? 'on\n' : 'off\n' }),
  resume: ({ resumed, failed }) => ({
    out: resumed.length > 0 ? `Resumed ${resumed.join(', ')}.\n` : '',
    note:
      failed.map(({ name, reason }) => `crew: ${name} was not resumed: ${reason}`).join('\n') ||
      (resumed.length > 0 ? '' : 'Nobody is stopped.'),
    exitCode: failed.length > 0 ? EXIT.failed : 0,
  }),
  list: (members) =>
    listing(
      ['SLOT', 'NAME', 'CLIENT', 'ROLE', 'STATE', 'FOR', 'FOLDER'],
      members.map(({ slot, name, client, role, task, state, outcome, detail, since, cwd }) => {
        const remark = outcome ?? (detail && oneLine(detail, 60));
        return [
          String(slot || '-'),
          name,
          client,
          `${role ?? '-'} ${task ?? ''}`,
          remark ? `${state}: ${remark}` : state,
          age(since),
          cwd,
        ];
      }),
      'No members are running. Start one with crew summon NAME, or bring back stopped ones with crew resume.',
    ),
};

function summoned({ name, client, slot, deliveries, notes }: Summoned): Outcome {
  const out = `${name} is in slot ${slot}${client === 'command' ? '' : `, on ${client}`}.\n${deliveries.map(deliveryLine).join('')}`;
  return { out, note: notes.join('\n'), exitCode: deliveries.some(hasGoneWrong) ? EXIT.failed : 0 };
}
