import { EventEmitter } from 'node:events';
import type { Project } from '../../core/project.ts';
import type { Actor, Role } from '../../protocol/members.ts';
import { roleNamed } from '../../protocol/members.ts';
import type { Mailbox, Message } from '../mail/mailbox.ts';
import type { Members } from '../members.ts';
import { nameKey } from '../names.ts';
import { Assignments } from './assignments.ts';
import { roleCard } from './cards.ts';
import { MOVES, refused } from './moves.ts';
import { parseVerb, type Verb } from './verbs.ts';
import { roleInWords } from './wording.ts';

/** A message that the rules allow, and what follows from it once it is on its way. */
export interface Ruling {
  letterFor(recipient: string): Pick<Message, 'text' | 'assignment' | 'endsRole'>;
  commit(reached: string[]): void;
}

/** Who has which role, and the rules for the verbs between them. */
export class Roles extends EventEmitter<{ taken: [name: string, role: Role | undefined] }> {
  readonly assignments: Assignments;
  readonly #members: Members;
  readonly #project: Project;
  readonly #mailbox: Mailbox;

  constructor(project: Project, members: Members, mailbox: Mailbox) {
    super();
    this.#mailbox = mailbox;
    mailbox.on('advanced', (message) => this.#follow(message));
    this.#project = project;
    this.#members = members;
    this.assignments = new Assignments(project.stateDir);
    members.on('released', (name) => this.assignments.abandon(name, `${name} was released`));
  }

  /** One that is not running keeps the role, unless another member takes it. */
  get coordinator(): string | undefined {
    return this.#members.roster.entries.find(({ role }) => role === 'coordinator')?.name;
  }

  of(name: string): Role | undefined {
    return this.#members.roster.find(name)?.role;
  }

  /** Throws unless this member could have this role. */
  check(name: string, role: Role | undefined): void {
    const { coordinator } = this;
    if (
      role === 'coordinator' &&
      coordinator &&
      nameKey(coordinator) !== nameKey(name) &&
      this.#members.isRunning(coordinator)
    ) {
      throw refused(`${coordinator} is the coordinator, and a crew has only one. End its role first, or be a worker.`);
    }
  }

  /** Clears the way for a member, present or about to start, to have this role. */
  makeRoom(name: string, role: Role | undefined): void {
    this.check(name, role);
    if (this.of(name) === role) return;
    if (role === 'coordinator' && this.coordinator) this.set(this.coordinator, undefined);
    this.assignments.abandon(name, `${name} left its role`);
  }

  set(name: string, role: Role | undefined): void {
    if (this.of(name) === role) return;
    this.makeRoom(name, role);
    this.#members.amend(name, { role });
    this.emit('taken', name, role);
  }

  /** The role for a member that asks without naming one. */
  infer(name: string): Role {
    if (this.coordinator && this.#members.isRunning(this.coordinator)) return 'worker';
    if (
      this.#members.all.some(
        (other) => other.name !== name && other.adapter.kind !== 'shell' && other.state !== 'exited',
      )
    )
      return 'coordinator';
    throw refused('Nobody else is here, so the role is not clear. Ask the person: coordinate, build or test?');
  }

  /** Takes the person's own words to a member. Returns what to tell the member, if they named a role. */
  hear(name: string, prompt: string): string | undefined {
    const wanted = roleInWords(prompt);
    const role = wanted === 'none' ? undefined : wanted;
    if (!wanted || role === this.of(name)) return undefined;
    this.set(name, role);
    return roleCard(role);
  }

  /** Judges a message. Throws when it is a verb that is malformed or not allowed. */
  review(sender: Actor, recipients: string[], text: string): Ruling {
    const verb = parseVerb(text);
    if (!verb) return this.#plain(sender, recipients, text);
    const [to = ''] = recipients;
    const senderRole = this.#checkSender(sender, verb);
    this.#checkRecipients(sender, verb, recipients);
    const move = { verb, from: sender.name, to, assignments: this.assignments, project: this.#project };
    const changed = MOVES[verb.name]?.(move) ?? [];

    const isEnding = verb.name === 'RELEASE' && changed.length === 0;
    const isCoordinated = Boolean(this.coordinator) || senderRole === 'coordinator' || verb.rule.isPersonal;
    const roleAfter = (name: string) =>
      isEnding ? undefined : (this.of(name) ?? (isCoordinated ? verb.rule.implies : undefined));
    const [about] = changed;
    const facts = about && !verb.fields.has('ID') ? [`ID: ${about.id}`] : [];
    if (about && verb.name === 'ASSIGN' && !verb.fields.has('MAX-ITER')) facts.push(`MAX-ITER: ${about.maxIterations}`);
    // A member that is running keeps its limits until it has heard.
    const endsLater = (name: string) => isEnding && this.#members.isRunning(name) && this.of(name) !== undefined;
    return {
      letterFor: (name) => ({
        text: [text, ...facts, ...(roleAfter(name) === this.of(name) ? [] : ['', roleCard(roleAfter(name))])].join(
          '\n',
        ),
        assignment: verb.rule.isPersonal && about?.id,
        endsRole: endsLater(name) || undefined,
      }),
      commit: (reached) => {
        if (reached.length === 0) return;
        // A RELEASE that was delivered at once may have ended its sender's role already.
        if (senderRole && !isEnding) this.set(sender.name, senderRole);
        for (const name of reached) {
          if (!isEnding) this.set(name, roleAfter(name));
          else if (!endsLater(name)) this.#release(name, sender.name);
        }
        this.assignments.put(changed);
      },
    };
  }

  /** Throws unless this member may take this role on its own say. A coordinator has authority over everyone. */
  checkOwnChoice(name: string, role: Role | undefined): void {
    if (role === 'coordinator' && !this.of(name) && this.#members.entryOf(name).permissions === 'read-only')
      throw refused('Only the person can make a read-only member the coordinator.');
    this.check(name, role);
  }

  #follow({ from, to, status, endsRole, assignment }: Message): void {
    if (endsRole && status === 'submitting') this.#release(to, from);
    const isLost = status === 'failed' || status === 'cancelled';
    const work = isLost && this.assignments.open.find(({ id }) => id === assignment);
    if (!work) return;
    if (work.state === 'assigned')
      this.assignments.put([{ ...work, state: 'dropped', note: `its message was ${status}` }]);
    if (work.state === 'verifying') this.assignments.put([{ ...work, state: 'done', verifier: null }]);
  }

  /** The coordinator's role ends with the last of the others'. */
  #release(name: string, sender: string): void {
    if (!this.of(name)) return;
    this.set(name, undefined);
    const hasCrew = this.#members.roster.entries.some(({ role }) => role === 'worker' || role === 'tester');
    if (sender === this.coordinator && !hasCrew) this.set(sender, undefined);
  }

  #plain(sender: Actor, recipients: string[], text: string): Ruling {
    const wanted = sender.kind === 'person' ? roleInWords(text) : undefined;
    const role = wanted === 'none' ? undefined : wanted;
    if (role === 'coordinator' && recipients.length > 1)
      throw refused('A crew has only one coordinator. Say that to one member.');
    for (const name of recipients) this.check(name, role);
    return {
      letterFor: (name) => ({ text: wanted && role !== this.of(name) ? `${text}\n\n${roleCard(role)}` : text }),
      commit: (reached) => {
        for (const name of wanted ? reached : []) this.set(name, role);
      },
    };
  }

  /** The role in which a member sends this verb, which one with no role takes by sending it. The person may do a coordinator's part. */
  #checkSender({ kind, name }: Actor, { name: verb, rule: { from }, fields }: Verb): Role | undefined {
    if (from === 'anyone' || (kind === 'person' && from.includes('coordinator'))) return undefined;
    const asked = fields.get('ROLE');
    const role = kind === 'member' ? (this.of(name) ?? (asked ? roleNamed(asked) : from[0])) : undefined;
    if (!role || !from.includes(role)) {
      throw refused(
        `Only a ${from.join(' or ')} of this crew sends ${verb}${role ? `, and you are a ${role}` : ''}. Send ASK, NOTICE or a plain message.`,
      );
    }
    this.checkOwnChoice(name, role);
    const signed = fields.get('NAME');
    if (signed && nameKey(signed) !== nameKey(name)) throw refused(`NAME: must be your own name, which is ${name}.`);
    if (
      verb === 'VERDICT' &&
      role === 'worker' &&
      !this.assignments.open.some((work) => [work.verifier, work.worker].includes(name))
    ) {
      throw refused('Nobody has asked you to verify anything.');
    }
    return role;
  }

  #checkRecipients(sender: Actor, { name: verb, rule }: Verb, recipients: string[]): void {
    const { coordinator } = this;
    const [to = ''] = recipients;
    if (rule.to === 'coordinator' && (recipients.length > 1 || to !== coordinator)) {
      throw refused(
        `${verb} goes to the coordinator alone${coordinator ? `, who is ${coordinator}` : ', and this crew has none'}.`,
      );
    }
    if (rule.from !== 'anyone' && recipients.includes(sender.name))
      throw refused(`${verb} cannot go to its own sender.`);
    if (!rule.isPersonal) return;
    if (recipients.length > 1) throw refused(`${verb} goes to one member at a time.`);
    if ([...this.#mailbox.openFor(to)].some(({ endsRole, status }) => endsRole && status === 'queued'))
      throw refused(`A RELEASE is on its way to ${to}. Wait until it has arrived, or cancel it.`);
    const role = this.of(to) ?? rule.implies;
    const tester = this.#members.roster.entries.find(
      (entry) => entry.role === 'tester' && this.#members.isRunning(entry.name),
    );
    if (role === rule.implies || (verb === 'VERIFY' && role === 'worker' && !tester)) return;
    throw refused(
      `${verb} goes to a ${rule.implies}${verb === 'VERIFY' && tester ? `, such as ${tester.name}` : ''}; ${to} is a ${role}.`,
    );
  }
}
