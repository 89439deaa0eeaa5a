import { EventEmitter } from 'node:events';
import { log } from '../../base/log.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Typing } from '../../pty/types.ts';
import type { CrewParts } from '../call.ts';
import { holdOn } from '../mail/readiness.ts';
import { LASTING, type Member } from '../member.ts';
import { backgroundProcessOf, noteOwnProcesses } from './background.ts';
import { WaitingKeys } from './waiting-keys.ts';

/** A member's note that it was woken, and not summoned. */
export const WOKEN = 'woken';
const FAULT = 'cannot wake';

type Parts = Pick<CrewParts, 'project' | 'members' | 'mail' | 'settings' | 'kept'>;

/** Ends the clients of idle members, and starts each again in its conversation when it has mail or keys. */
export class Sleep extends EventEmitter<{ change: [] }> {
  readonly #keys: WaitingKeys;
  /** A woken client has the same token, so it must not start while the old one's processes are being ended. */
  readonly #ending = new WeakMap<Member, Promise<void>>();
  readonly #waking = new Map<Member, Promise<unknown>>();

  constructor(private readonly parts: Parts) {
    super();
    const { members, mail, kept } = parts;
    this.#keys = new WaitingKeys(kept.section('waiting keys'));
    members.on('released', (name) => this.#keys.forget(name));
    members.on('joined', (member, isNew) => this.#follow(member, isNew));
    mail.mailbox.on('added', ({ to }) => this.#wakeIfWanted(members.find(to)));
  }

  /** Why a sleeping member could not be woken. */
  faultOf(member: Member): string | undefined {
    return member.notes.get(FAULT);
  }

  /** Throws when something would be lost. */
  async put(member: Member): Promise<void> {
    const { project } = this.parts;
    const refuse = (reason: string | undefined) => {
      if (reason) throw new CrewError(`${member.name} cannot sleep: ${reason}.`, 'failed');
    };
    if (member.state === 'asleep') return;
    refuse(this.#obstacleTo(member) ?? (member.pane.isHeld ? 'it is being typed to' : undefined));
    await member.pane.hold('sleep', '', async () => {
      const command = await backgroundProcessOf(member, project.stateDir);
      refuse(command && `that would end ${oneLine(command, 80)}`);
      refuse(this.#obstacleTo(member));
      refuse((await member.pane.freeze()) ? undefined : 'it is being typed to');
      member.fallAsleep();
      this.#endClient(member);
    });
    await this.#ending.get(member);
  }

  wake(member: Member): Promise<unknown> {
    const { members, settings } = this.parts;
    const start = async () => {
      const { entry, adapter, env } = member;
      const notes = () => [...member.notes.entries.filter(([key]) => key.startsWith(LASTING)), [WOKEN, true] as const];
      member.notes.delete(FAULT);
      await this.#ending.get(member);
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
    return member.state === 'asleep' || (this.#keys.has(member.name) && member.state !== 'exited' && !member.isAsking);
  }

  /** The person's typing. It wakes a sleeping member, and waits until that is ready. */
  async type(member: Member, typing: Typing): Promise<void> {
    if (!this.takesKeys(member)) return member.pane.type(typing);
    this.#keys.add(member.name, typing);
    this.#wakeIfWanted(member);
  }

  #obstacleTo(member: Member): string | undefined {
    const { adapter, entry, state } = member;
    if (!(adapter.kind === 'agent' || adapter.canResume) || entry.backend === 'tmux')
      return 'it has no conversation that crew can resume';
    if (state !== 'idle') return `it is ${state}`;
    if (this.parts.mail.isDelivering(member)) return 'a message is on its way to it';
    return holdOn(member) || this.takesKeys(member) ? 'its input box is not empty' : undefined;
  }

  #follow(member: Member, isNew: boolean): void {
    member.on('change', () => noteOwnProcesses(member).catch(log));
    member.on('activity', () => this.#keys.pass(member).then((hasPassed) => hasPassed && this.emit('change'), log));
    if (isNew && !member.notes.get(WOKEN)) this.#keys.forget(member.name);
    // The last server may have died before the client had ended.
    if (!isNew && member.state === 'asleep') this.#endClient(member);
  }

  #endClient(member: Member): void {
    this.#ending.set(member, this.parts.members.endProcesses([member.entry]).catch(log));
    this.#wakeIfWanted(member);
  }

  #wakeIfWanted(member: Member | undefined): void {
    if (member?.state !== 'asleep' || member.isGone) return;
    // A failure is shown in Needs you.
    if (this.#keys.has(member.name) || this.parts.mail.mailbox.openFor(member.name).size > 0)
      this.wake(member).catch(() => {});
  }
}
