import { createHash } from 'node:crypto';
import { statSync } from 'node:fs';
import { execa } from 'execa';
import { isWithin, locateInProject } from '../../core/ownership.ts';
import type { Project } from '../../core/project.ts';
import type { Role } from '../../protocol/members.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import type { ToolCall } from '../tool-calls.ts';
import type { Roles } from './roles.ts';

const MAKES_COMMITS = ['commit', 'merge', 'rebase', 'cherry-pick', 'revert', 'am', 'pull', 'push'];
const CHANGES_TREE = ['checkout', 'switch', 'reset', 'restore', 'stash', 'clean', 'apply', 'rm', 'mv'];

/** Puts a question to the person, and calls back if they agree. */
export type AskPerson = (member: Member, what: string, onApproved: () => void) => void;

/** What a member in a role may do with its tools. */
export class Conduct {
  readonly #project: Project;
  readonly #members: Members;
  readonly #roles: Roles;
  readonly #askPerson: AskPerson;
  /** For each coordinator, the one commit that the person has approved. */
  readonly #approved = new WeakMap<Member, string>();

  constructor(project: Project, members: Members, roles: Roles, askPerson: AskPerson) {
    this.#project = project;
    this.#members = members;
    this.#roles = roles;
    this.#askPerson = askPerson;
  }

  /** Why this call is refused. With no role, nothing is. */
  async objection(member: Member, call: ToolCall): Promise<string | undefined> {
    const { role } = member.entry;
    if (!role) return undefined;
    if (call.startsSubagent)
      return `A ${role} starts no subagents. Work goes to crew members, whom the person can see.`;
    for (const path of call.writes) {
      const objection = this.#objectToWrite(member, role, path);
      if (objection) return objection;
    }
    return this.#objectToGit(member, role, call);
  }

  #objectToWrite({ name }: Member, role: Role, absolute: string): string | undefined {
    const path = locateInProject(this.#project, absolute)?.path;
    if (path === undefined) return undefined;
    if (role === 'tester')
      return `A tester writes nothing in the project, so not ${path}. Report what you found with VERDICT.`;
    if (isWithin(path, '.crew')) return undefined;
    if (role === 'coordinator')
      return `The coordinator writes no code, so not ${path}. ASSIGN it to a worker; notes can go in .crew/.`;

    const { assignments } = this.#roles;
    const holder = assignments.overlapping(path).find(({ worker }) => worker !== name);
    if (holder) return `${path} belongs to ${holder.worker} under ${holder.id}. ASK the coordinator.`;
    // A file that nobody owns becomes this worker's, so that a second one cannot write it too.
    const own = assignments.open.findLast(
      ({ worker, state }) => worker === name && ['assigned', 'working'].includes(state),
    );
    if (own && !assignments.ownerOf(path) && !statSync(absolute, { throwIfNoEntry: false })?.isDirectory())
      assignments.put([{ ...own, files: [...own.files, path] }]);
    return undefined;
  }

  async #objectToGit(member: Member, role: Role, { git, command }: ToolCall): Promise<string | undefined> {
    for (const { subcommand, args, cwd } of git) {
      const checkout = locateInProject(this.#project, cwd)?.checkout;
      const commits = MAKES_COMMITS.includes(subcommand);
      const onlyLooks = subcommand === 'stash' && ['list', 'show'].includes(args[0] ?? '');
      if (!checkout || onlyLooks || !(commits || CHANGES_TREE.includes(subcommand))) continue;
      if (role === 'tester') return `A tester changes nothing, so no git ${subcommand}.`;
      if (role === 'coordinator' && commits) return this.#objectToCommit(member, command, checkout);
      if (role === 'worker' && this.#isShared(checkout, member)) {
        return `A worker runs no git ${subcommand} in a shared checkout. Send RESULT, and the coordinator commits.`;
      }
    }
    return undefined;
  }

  /** An approval is for one command on one state of the files, once. */
  async #objectToCommit(member: Member, command: string, cwd: string): Promise<string | undefined> {
    const options = { cwd, reject: false, env: { GIT_OPTIONAL_LOCKS: '0' } };
    const untracked = await execa('git', ['ls-files', '--others', '--exclude-standard'], options);
    const [status, diff, added] = await Promise.all([
      execa('git', ['status', '--short', '--untracked-files=all'], options),
      execa('git', ['diff', '--no-ext-diff', '--no-textconv', 'HEAD'], options),
      execa('git', ['hash-object', '--no-filters', '--stdin-paths'], { ...options, input: untracked.stdout }),
    ]);
    const key = createHash('sha256')
      .update([command, status.stdout, diff.stdout, added.stdout].join('\0'))
      .digest('hex');
    if (this.#approved.get(member) === key) {
      this.#approved.delete(member);
      return undefined;
    }
    const files = status.stdout ? ` (changed: ${oneLine(status.stdout.replaceAll('\n', ','), 300)})` : '';
    this.#askPerson(member, `run ${command}${files}`, () => this.#approved.set(member, key));
    return 'The person must approve this commit, and has been asked. End your turn. When crew says that it is approved, run exactly the same command again.';
  }

  #isShared(checkout: string, member: Member): boolean {
    const isThere = ({ entry }: Member) => locateInProject(this.#project, entry.cwd)?.checkout === checkout;
    return checkout === this.#project.root || this.#members.all.some((other) => other !== member && isThere(other));
  }
}
