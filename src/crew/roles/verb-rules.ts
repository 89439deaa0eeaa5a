import type { Project } from '../../project/project.ts';
import { type Actor, type Role, roleNamed } from '../../protocol/members.ts';
import type { Mailbox, Message } from '../mail/mailbox.ts';
import type { Members } from '../members.ts';
import { nameKey } from '../names.ts';
import { ASSIGNMENT_RULES, refused } from './assignment-rules.ts';
import { roleCard } from './cards.ts';
import type { Roles } from './roles.ts';
import { parseVerb, type Verb } from './verbs.ts';
import { roleInPrompt } from './wording.ts';

/** A message that the rules allow, and what follows from it once it is on its way. */
interface Decision {
  letterFor(recipient: string): Pick<Message, 'text' | 'assignment' | 'endsRole'>;
  commit(reached: string[]): void;
}

/** The rules for who may send which verb to whom, and for the roles that follow from a message. */
export class VerbRules {
  constructor(
    private readonly project: Project,
    private readonly members: Members,
    private readonly mailbox: Mailbox,
    private readonly roles: Roles,
  ) {}

  /** Judges a message. Throws when it is a verb that is malformed or not allowed. */
  review(sender: Actor, recipients: string[], text: string): Decision {
    const verb = parseVerb(text);
    if (!verb) return this.#plain(sender, recipients, text);
    const [to = ''] = recipients;
    const senderRole = this.#checkSender(sender, verb);
    this.#checkRecipients(sender, verb, recipients);
    const sent = { verb, from: sender.name, to, assignments: this.roles.assignments, project: this.project };
    const changed = ASSIGNMENT_RULES[verb.name]?.(sent) ?? [];

    const isEnding = verb.name === 'RELEASE' && changed.length === 0;
    const isCoordinated = Boolean(this.roles.coordinator) || senderRole === 'coordinator' || verb.rule.hasOneRecipient;
    const roleAfter = (name: string) =>
      isEnding ? undefined : (this.roles.of(name) ?? (isCoordinated ? verb.rule.implies : undefined));
    const [about] = changed;
    const facts = about && !verb.fields.has('ID') ? [`ID: ${about.id}`] : [];
    if (about && verb.name === 'ASSIGN' && !verb.fields.has('MAX-ITER')) facts.push(`MAX-ITER: ${about.maxIterations}`);
    // A running member keeps its role's limits until the RELEASE is delivered.
    const endsLater = (name: string) => isEnding && this.members.isRunning(name) && this.roles.of(name) !== undefined;
    const cardFor = (name: string) => (roleAfter(name) === this.roles.of(name) ? [] : ['', roleCard(roleAfter(name))]);
    return {
      letterFor: (name) => ({
        text: [text, ...facts, ...cardFor(name)].join('\n'),
        assignment: verb.rule.hasOneRecipient && about?.id,
        endsRole: endsLater(name) || undefined,
      }),
      commit: (reached) => {
        if (reached.length === 0) return;
        // A RELEASE that was delivered at once may have ended its sender's role already.
        if (senderRole && !isEnding) this.roles.set(sender.name, senderRole);
        for (const name of reached) {
          if (!isEnding) this.roles.set(name, roleAfter(name));
          else if (!endsLater(name)) this.roles.release(name, sender.name);
        }
        this.roles.assignments.put(changed);
      },
    };
  }

  #plain(sender: Actor, recipients: string[], text: string): Decision {
    const wanted = sender.kind === 'person' ? roleInPrompt(text) : undefined;
    const role = wanted === 'none' ? undefined : wanted;
    if (role === 'coordinator' && recipients.length > 1)
      throw refused('A crew has only one coordinator. Say that to one member.');
    for (const name of recipients) this.roles.check(name, role);
    return {
      letterFor: (name) => ({ text: wanted && role !== this.roles.of(name) ? `${text}\n\n${roleCard(role)}` : text }),
      commit: (reached) => {
        for (const name of wanted ? reached : []) this.roles.set(name, role);
      },
    };
  }

  /** The sender's role for this verb, which a member with no role takes. The person may send a coordinator's verbs. */
  #checkSender({ kind, name }: Actor, { name: verb, rule: { from }, fields }: Verb): Role | undefined {
    if (from === 'anyone' || (kind === 'person' && from.includes('coordinator'))) return undefined;
    const asked = fields.get('ROLE');
    const role = kind === 'member' ? (this.roles.of(name) ?? (asked ? roleNamed(asked) : from[0])) : undefined;
    if (!role || !from.includes(role)) {
      throw refused(
        `Only a ${from.join(' or ')} of this crew sends ${verb}${role ? `, and you are a ${role}` : ''}. Send ASK, NOTICE or a plain message.`,
      );
    }
    this.roles.checkOwnChoice(name, role);
    const signed = fields.get('NAME');
    if (signed && nameKey(signed) !== nameKey(name)) throw refused(`NAME: must be your own name, which is ${name}.`);
    const isInvolved = this.roles.assignments.open.some((work) => [work.verifier, work.worker].includes(name));
    if (verb === 'VERDICT' && role === 'worker' && !isInvolved)
      throw refused('Nobody has asked you to verify anything.');
    return role;
  }

  #checkRecipients(sender: Actor, { name: verb, rule }: Verb, recipients: string[]): void {
    const { coordinator } = this.roles;
    const [to = ''] = recipients;
    if (rule.to === 'coordinator' && (recipients.length > 1 || to !== coordinator)) {
      throw refused(
        `${verb} goes to the coordinator alone${coordinator ? `, who is ${coordinator}` : ', and this crew has none'}.`,
      );
    }
    if (rule.from !== 'anyone' && recipients.includes(sender.name))
      throw refused(`${verb} cannot go to its own sender.`);
    if (!rule.hasOneRecipient) return;
    if (recipients.length > 1) throw refused(`${verb} goes to one member at a time.`);
    if ([...this.mailbox.openFor(to)].some(({ endsRole, status }) => endsRole && status === 'queued'))
      throw refused(`A RELEASE is on its way to ${to}. Wait until it has arrived, or cancel it.`);
    const role = this.roles.of(to) ?? rule.implies;
    const tester = this.members.roster.entries.find(
      (entry) => entry.role === 'tester' && this.members.isRunning(entry.name),
    );
    if (role === rule.implies || (verb === 'VERIFY' && role === 'worker' && !tester)) return;
    throw refused(
      `${verb} goes to a ${rule.implies}${verb === 'VERIFY' && tester ? `, such as ${tester.name}` : ''}; ${to} is a ${role}.`,
    );
  }
}
