import { attempt } from '../../base/attempt.ts';
import { isWithin } from '../../base/inside.ts';
import type { HookAnswer } from '../../clients/adapter.ts';
import { guardedPathsIn, isNamedBy } from '../../clients/hooks/guarded-paths.ts';
import type { GitCall } from '../../clients/hooks/shell-effects.ts';
import type { ToolCall } from '../../clients/hooks/tool-calls.ts';
import { locateInProject } from '../../project/checkouts.ts';
import { readConfig } from '../../project/config/config.ts';
import type { Project } from '../../project/project.ts';
import type { Role } from '../../protocol/members.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Member } from '../member.ts';
import type { Members } from '../members.ts';
import type { CommandPolicy } from '../sandbox/command-policy.ts';
import { planOf } from '../sandbox/plan.ts';
import { deletesFiles } from '../sandbox/unasked.ts';
import { filesAffectedBy } from './affected-files.ts';
import type { Roles } from './roles.ts';

const MAKES_COMMITS = ['commit', 'merge', 'rebase', 'cherry-pick', 'revert', 'am', 'pull', 'push'];
const PUBLISHING =
  /(^|[;&|(]\s*)(gh (pr (create|merge)|release create)|(npm|pnpm|yarn|cargo|poetry|uv) publish(?!.*--dry-run)|twine upload)\b/m;
const CHANGES_TREE = ['checkout', 'switch', 'reset', 'restore', 'stash', 'clean', 'apply', 'rm', 'mv'];

/** A member's notes of the one command, and of the guarded files, that the person has allowed it once. */
const APPROVED = { command: 'approved command', writes: 'approved writes' };

/** Puts a question to the person. If they agree, the member gets this note. */
type AskPerson = (member: Member, what: string, note: [key: string, value: string]) => void;

/** What a task allows its worker to write. */
export type ScopeOf = (task: string) => { files: string[]; objectToWrite(path: string): string | undefined };

/** What a member may do with its tools. */
export class ToolCallPolicy {
  constructor(
    private readonly project: Project,
    private readonly members: Members,
    private readonly roles: Roles,
    private readonly scopeOf: ScopeOf,
    private readonly askPerson: AskPerson,
    private readonly commands: CommandPolicy,
  ) {}

  /** Whether this call is refused, is asked about, or runs unasked, and in what form. */
  async judge(member: Member, call: ToolCall): Promise<HookAnswer> {
    const { adapter, entry } = member;
    const plan = planOf(member);
    const isConfined = Boolean(call.command) && plan !== undefined && plan.kind !== 'checks';
    // What a command does to a throwaway copy harms nothing.
    const effective = isConfined && plan.kind === 'copy' ? { ...call, writes: [], git: call.git.filter(isPush) } : call;
    const refusal = await this.#objection(member, effective);
    if (refusal) return { refusal };
    if (entry.permissions === 'trust') return {};
    if (isConfined) return this.commands.confine(member, call, plan);
    if (entry.permissions === 'read-only' && adapter.isReadingCall?.(call.tool, call.input) === false)
      return { refusal: 'Denied: this member is read-only, and that call is not known to only read.' };
    const guarded = entry.permissions === 'read-only' ? {} : this.#judgeGuardedWrites(member, call);
    if (guarded.refusal || guarded.question) return guarded;
    if (plan && plan.kind !== 'checks') return this.commands.confineFileTool(member, call, plan);
    if (entry.permissions !== 'normal') return {};
    return (await this.commands.allowHarmless(member, call)) ?? this.#judgeDeleting(member, call);
  }

  #judgeDeleting(member: Member, call: ToolCall): HookAnswer {
    const checkout = locateInProject(this.project, member.entry.cwd)?.checkout ?? this.project.root;
    // The other clients ask about every command that crew has not allowed.
    const mayGoUnasked = !call.command || member.adapter.hookAllowsCommands;
    if (checkout !== this.project.root || !mayGoUnasked || !deletesFiles(call)) return {};
    const what = call.command ? `run ${call.command}` : `delete ${call.removals.join(', ')}`;
    return this.#requireYes(member, what, "That deletes files in the person's own checkout.");
  }

  /** The client asks, if a hook can make it. Otherwise the call becomes a request, and a yes allows it once. */
  #requireYes(member: Member, what: string, reason: string): HookAnswer {
    if (member.adapter.asksForHook) return { question: reason };
    if (member.notes.get(APPROVED.writes) === what) {
      member.notes.delete(APPROVED.writes);
      return {};
    }
    this.askPerson(member, what, [APPROVED.writes, what]);
    return { refusal: `${reason} They have been asked. When crew says that it is approved, make the same call again.` };
  }

  #judgeGuardedWrites(member: Member, { writes }: ToolCall): HookAnswer {
    const { entry, env } = member;
    if (writes.length === 0) return {};
    const brief = attempt(() => readConfig(this.project).projectBrief);
    const guarded = guardedPathsIn(writes, this.project, env, entry.cwd, brief);
    // `#objection` has already refused a task's writes outside its worktree.
    const files = entry.task && guarded.length > 0 ? this.scopeOf(entry.task).files : [];
    const paths = guarded.filter((path) => !isNamedBy(files, path, this.project)).join(', ');
    if (!paths) return {};
    const reason = `git's data and the settings of crew and the clients are the person's to change: ${paths}.`;
    return this.#requireYes(member, `write ${paths}`, reason);
  }

  /** Why the member's task, pipeline or role forbids this call. */
  async #objection(member: Member, call: ToolCall): Promise<string | undefined> {
    const { role, task, run, persona } = member.entry;
    if ((run || (task && persona)) && publishes(call))
      return 'Nothing is pushed or published from a pipeline. Say in your document what the person should do.';
    if (run && (call.writes.some((path) => this.#isProjectFile(path)) || call.git.some(changesRepository)))
      return 'Your stage changes nothing in the project. Give your document to the hand-in tool.';
    const outOfScope = task && this.#objectForTask(member, task, call);
    if (outOfScope) return outOfScope;
    if (!role) return undefined;
    if (call.startsSubagent)
      return `A ${role} starts no subagents. Work goes to crew members, whom the person can see.`;
    const objection = call.writes.map((path) => this.#objectToWrite(member, role, path)).find(Boolean);
    if (objection) return objection;
    if (role === 'worker') this.#claim(member, call.edits);
    return this.#objectToGit(member, role, call);
  }

  #isProjectFile(absolute: string): boolean {
    const path = locateInProject(this.project, absolute)?.path;
    return path !== undefined && !isWithin(path, '.crew');
  }

  #objectForTask({ entry }: Member, id: string, { writes }: ToolCall): string | undefined {
    if (writes.length === 0) return undefined;
    const scope = this.scopeOf(id);
    if (entry.round && writes.some((path) => locateInProject(this.project, path)))
      return 'A reviewer changes nothing. Report what you found with the verdict tool.';
    return writes.map(scope.objectToWrite).find(Boolean);
  }

  #objectToWrite({ name }: Member, role: Role, absolute: string): string | undefined {
    const path = locateInProject(this.project, absolute)?.path;
    if (path === undefined) return undefined;
    if (role === 'tester')
      return `A tester writes nothing in the project, so not ${path}. Report what you found with VERDICT.`;
    if (isWithin(path, '.crew')) return undefined;
    if (role === 'coordinator')
      return `The coordinator writes no code, so not ${path}. ASSIGN it to a worker; notes can go in .crew/.`;

    const { assignments } = this.roles;
    const holder = assignments.overlapping(path).find(({ worker }) => worker !== name);
    return holder && `${path} belongs to ${holder.worker} under ${holder.id}. ASK the coordinator.`;
  }

  async #objectToGit(member: Member, role: Role, call: ToolCall): Promise<string | undefined> {
    for (const each of call.git) {
      const { subcommand } = each;
      const checkout = locateInProject(this.project, each.cwd)?.checkout;
      const changes = changesRepository(each);
      if (!checkout || !(changes || subcommand === 'add')) continue;
      if (role === 'tester') return `A tester changes nothing, so no git ${subcommand}.`;
      if (role === 'coordinator' && changes) return this.#requireApproval(member, call, checkout);
      if (role === 'worker' && this.#isShared(checkout, member)) {
        return `A worker runs no git ${subcommand} in a shared checkout. Send RESULT, and the coordinator commits.`;
      }
    }
    return undefined;
  }

  /** An approval is for one command on one state of the files, once. */
  async #requireApproval(member: Member, { git, command }: ToolCall, checkout: string): Promise<string | undefined> {
    const affected = await filesAffectedBy(git, checkout);
    const key = `${affected.key} ${command}`;
    if (member.notes.get(APPROVED.command) === key) {
      member.notes.delete(APPROVED.command);
      return undefined;
    }
    const files = affected.files.length > 0 ? ` (changed: ${oneLine(affected.files.join(', '), 300)})` : '';
    this.askPerson(member, `run ${command}${files}`, [APPROVED.command, key]);
    const what = git.some(({ subcommand }) => subcommand === 'commit') ? 'commit' : 'command';
    return `The person must approve this ${what}, and has been asked. End your turn. When crew says that it is approved, run exactly the same command again.`;
  }

  /** A file that nobody owns becomes this worker's, so that a second one cannot write it too. */
  #claim({ name }: Member, paths: string[]): void {
    const { assignments } = this.roles;
    const own = assignments.open.findLast(
      ({ worker, state }) => worker === name && ['assigned', 'working'].includes(state),
    );
    const free = paths
      .flatMap((path) => locateInProject(this.project, path)?.path ?? [])
      .filter((path) => !isWithin(path, '.crew') && assignments.overlapping(path).length === 0);
    if (own && free.length > 0) assignments.put([{ ...own, files: [...new Set([...own.files, ...free])] }]);
  }

  #isShared(checkout: string, member: Member): boolean {
    const isThere = ({ entry }: Member) => locateInProject(this.project, entry.cwd)?.checkout === checkout;
    return checkout === this.project.root || this.members.all.some((other) => other !== member && isThere(other));
  }
}

const isPush = ({ subcommand }: GitCall) => subcommand === 'push';

function publishes({ git, command }: ToolCall): boolean {
  return git.some(isPush) || PUBLISHING.test(command);
}

function changesRepository({ subcommand, args }: GitCall): boolean {
  if (subcommand === 'branch') return args.some((arg) => /^(-[a-zA-Z]*[dDmMf]|--(delete|move|force))$/.test(arg));
  const onlyLooks =
    (subcommand === 'stash' && ['list', 'show'].includes(args[0] ?? '')) ||
    (subcommand === 'apply' && args.includes('--check') && !args.includes('--apply'));
  return !onlyLooks && [...MAKES_COMMITS, ...CHANGES_TREE].includes(subcommand);
}
