import { EventEmitter } from 'node:events';
import type { Project } from '../../project/project.ts';
import type { Role } from '../../protocol/members.ts';
import type { Mailbox, Message } from '../mail/mailbox.ts';
import type { Members } from '../members.ts';
import { nameKey } from '../names.ts';
import { refused } from './assignment-rules.ts';
import { Assignments } from './assignments.ts';
import { roleCard } from './cards.ts';
import { roleInPrompt } from './wording.ts';

/** Who has which role and which assignment. */
export class Roles extends EventEmitter<{ taken: [name: string, role: Role | undefined] }> {
  readonly assignments: Assignments;

  constructor(
    project: Project,
    private readonly members: Members,
    mailbox: Mailbox,
  ) {
    super();
    mailbox.on('advanced', (message) => this.#follow(message));
    this.assignments = new Assignments(project.stateDir);
    members.on('released', (name) => this.assignments.abandon(name, `${name} was released`));
  }

  /** A coordinator that is not running keeps the role, unless another member takes it. */
  get coordinator(): string | undefined {
    return this.members.roster.entries.find(({ role }) => role === 'coordinator')?.name;
  }

  of(name: string): Role | undefined {
    return this.members.roster.find(name)?.role;
  }

  /** Throws unless this member could have this role. */
  check(name: string, role: Role | undefined): void {
    const { coordinator } = this;
    if (role !== 'coordinator' || !coordinator || nameKey(coordinator) === nameKey(name)) return;
    if (this.members.isRunning(coordinator))
      throw refused(`${coordinator} is the coordinator, and a crew has only one. End its role first, or be a worker.`);
  }

  /** Before a member takes this role: ends a stopped coordinator's role, and drops the member's assignments. */
  makeRoom(name: string, role: Role | undefined): void {
    this.check(name, role);
    if (this.of(name) === role) return;
    if (role === 'coordinator' && this.coordinator) this.set(this.coordinator, undefined);
    this.assignments.abandon(name, `${name} left its role`);
  }

  set(name: string, role: Role | undefined): void {
    if (this.of(name) === role) return;
    this.makeRoom(name, role);
    this.members.amend(name, { role });
    this.emit('taken', name, role);
  }

  /** The role for a member that asks without naming one. */
  infer(name: string): Role {
    if (this.coordinator && this.members.isRunning(this.coordinator)) return 'worker';
    const others = this.members.all.filter((other) => other.name !== name);
    if (others.some(({ adapter, state }) => adapter.kind !== 'shell' && state !== 'exited')) return 'coordinator';
    throw refused('Nobody else is here, so the role is not clear. Ask the person: coordinate, build or test?');
  }

  /** Gives a member the role that the person's prompt names, if any. Returns what to tell the member. */
  takeRoleFromPrompt(name: string, prompt: string): string | undefined {
    const wanted = roleInPrompt(prompt);
    const role = wanted === 'none' ? undefined : wanted;
    if (!wanted || role === this.of(name)) return undefined;
    this.set(name, role);
    return roleCard(role);
  }

  /** Throws unless a member may choose this role for itself. A coordinator has authority over every member. */
  checkOwnChoice(name: string, role: Role | undefined): void {
    if (role === 'coordinator' && !this.of(name) && this.members.entryOf(name).permissions === 'read-only')
      throw refused('Only the person can make a read-only member the coordinator.');
    this.check(name, role);
  }

  #follow({ from, to, status, endsRole, assignment }: Message): void {
    if (endsRole && status === 'submitting') this.release(to, from);
    const isLost = status === 'failed' || status === 'cancelled';
    const work = isLost && this.assignments.open.find(({ id }) => id === assignment);
    if (!work) return;
    if (work.state === 'assigned')
      this.assignments.put([{ ...work, state: 'dropped', note: `its message was ${status}` }]);
    if (work.state === 'verifying') this.assignments.put([{ ...work, state: 'done', verifier: null }]);
  }

  /** Ends a member's role. When no worker or tester is left, the coordinator's role ends too. */
  release(name: string, sender: string): void {
    if (!this.of(name)) return;
    this.set(name, undefined);
    const hasCrew = this.members.roster.entries.some(({ role }) => role === 'worker' || role === 'tester');
    if (sender === this.coordinator && !hasCrew) this.set(sender, undefined);
  }
}
