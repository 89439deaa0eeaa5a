import { EventEmitter } from 'node:events';
import { log } from '../../base/log.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import { TOO_MUCH_INPUT } from '../../pty/host/messages.ts';
import type { Typing } from '../../pty/types.ts';
import type { CrewParts } from '../call.ts';
import { holdOn } from '../mail/readiness.ts';
import type { Member } from '../member.ts';
import { backgroundProcessOf, noteOwnProcesses } from './background.ts';

/** A member's note that it was woken, and not summoned. */
export const WOKEN = 'woken';
/** A member's note of what the person has typed for it since it fell asleep. */
const WAITING_KEYS = 'waiting keys';
const FAULT = 'cannot wake';
/** The notes that still hold in the same conversation. The others describe a process that has ended. */
const LASTING_NOTES = /^(briefed|reminders|waiting keys)/;
const MAX_WAITING_KEYS = 4096;

type Parts = Pick<CrewParts, 'project' | 'members' | 'mail' | 'settings'>;

/** Ends the clients of idle members, and starts each again in its conversation when it has mail or keys. */
export class Sleep extends EventEmitter<{ change: [] }> {
  readonly #waking = new Map<Member, Promise<unknown>>();

  constructor(private readonly parts: Parts) {
    super();
    const { members, mail } = parts;
    members.on('joined', (member, isNew) => this.#follow(member, isNew));
    mail.mailbox.on('added', ({ to }) => this.#wakeIfWanted(members.find(to)));
  }

  /** Why a sleeping member could not be woken. */
  faultOf(member: Member): string | undefined {
    return member.notes.get(FAULT);
  }

  /** Throws when something would be lost. */
  async put(member: Member): Promise<void> {
    const { members, project } = this.parts;
    const refuse = (reason: string | undefined) => {
      if (reason) throw new CrewError(`${member.name} cannot sleep: ${reason}.`, 'failed');
    };
    if (member.state === 'asleep') return;
    refuse(this.#obstacleTo(member));
    await member.pane.hold('sleep', '', async () => {
      const command = await backgroundProcessOf(member, project.stateDir);
      refuse(command && `that would end ${oneLine(command, 80)}`);
      refuse(this.#obstacleTo(member));
      refuse((await member.pane.freeze()) ? undefined : 'it is being typed to');
      member.fallAsleep();
    });
    await members.endProcesses([member.entry]);
    this.#wakeIfWanted(member);
  }

  wake(member: Member): Promise<unknown> {
    const { members, settings } = this.parts;
    const start = async () => {
      const { entry, adapter, env } = member;
      const notes = () => [...member.notes.entries.filter(([key]) => LASTING_NOTES.test(key)), [WOKEN, true] as const];
      member.notes.delete(FAULT);
      await members.summon(entry, {
        adapter,
        place: { env, cwd: entry.cwd, settings: settings.current },
        isResuming: true,
        notes,
      });
    };
    const noteFault = (error: unknown) => {
      if (!member.isGone) member.notes.set(FAULT, messageOf(error));
      this.emit('change');
      throw error;
    };
    const waking =
      this.#waking.get(member) ??
      start()
        .catch(noteFault)
        .finally(() => this.#waking.delete(member));
    this.#waking.set(member, waking);
    return waking;
  }

  /** Typing must go through `type`, because the member's client is not ready for it. A dialog gets its keys at once. */
  takesKeys(member: Member): boolean {
    return member.state === 'asleep' || (Boolean(member.notes.get(WAITING_KEYS)) && !member.isAsking);
  }

  /** The person's typing. It wakes a sleeping member, and waits until that is ready. */
  async type(member: Member, typing: Typing): Promise<void> {
    if (!this.takesKeys(member)) return member.pane.type(typing);
    const waiting = member.notes.get<Typing[]>(WAITING_KEYS) ?? [];
    if (waiting.length >= MAX_WAITING_KEYS) throw new CrewError(TOO_MUCH_INPUT, 'failed');
    member.notes.set(WAITING_KEYS, [...waiting, typing]);
    this.#wakeIfWanted(member);
  }

  #obstacleTo(member: Member): string | undefined {
    const { adapter, entry, state } = member;
    if (!(adapter.kind === 'agent' || adapter.canResume) || entry.backend === 'tmux')
      return 'crew could not bring it back as it is';
    if (state !== 'idle') return `it is ${state}`;
    if (this.parts.mail.isDelivering(member)) return 'a message is on its way to it';
    return holdOn(member) || this.takesKeys(member) ? 'its input box is not empty' : undefined;
  }

  #follow(member: Member, isNew: boolean): void {
    member.on('change', () => noteOwnProcesses(member).catch(log));
    member.on('activity', () => this.#passKeys(member));
    // The last server may have died before the client had ended.
    if (!isNew && member.state === 'asleep')
      this.parts.members.endProcesses([member.entry]).then(() => this.#wakeIfWanted(member), log);
  }

  #passKeys(member: Member): void {
    const waiting = member.notes.get<Typing[]>(WAITING_KEYS);
    if (!waiting || member.isGone || member.state !== 'idle' || holdOn(member)?.reason === 'starting') return;
    if (!member.notes.delete(WAITING_KEYS)) return;
    for (const typing of waiting) member.pane.type(typing).catch(log);
    this.emit('change');
  }

  #wakeIfWanted(member: Member | undefined): void {
    if (member?.state !== 'asleep' || member.isGone) return;
    // A failure is shown in Needs you.
    if (member.notes.get(WAITING_KEYS) || this.parts.mail.mailbox.openFor(member.name).size > 0)
      this.wake(member).catch(() => {});
  }
}
