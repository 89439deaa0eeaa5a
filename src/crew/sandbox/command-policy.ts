import { join as joinWords, quote } from 'shlex';
import { unquote } from '../../base/shell-syntax.ts';
import { type HookAnswer, wrappersIn } from '../../clients/adapter.ts';
import type { ToolCall } from '../../clients/hooks/tool-calls.ts';
import type { LiveSettings } from '../../project/live-settings.ts';
import type { Project } from '../../project/project.ts';
import { filesDirOf } from '../launch-options.ts';
import type { Member } from '../member.ts';
import { judgeFileTool } from './file-tools.ts';
import { planOf, type SandboxPlan } from './plan.ts';
import type { Sandboxes } from './sandboxes.ts';
import { kindOfCommand } from './unasked.ts';

/** Lets a member's commands run unasked, and rewrites them so that they run in its sandbox. */
export class CommandPolicy {
  constructor(
    private readonly project: Project,
    private readonly sandboxes: Sandboxes,
    private readonly settings: LiveSettings,
  ) {}

  /** For a member all of whose commands are confined. An empty answer leaves the command to the client's own rules. */
  async confine(member: Member, { command }: ToolCall, plan: SandboxPlan): Promise<HookAnswer> {
    const { adapter, entry } = member;
    const isRestricted = (await member.clientRules()).restrictsCommand?.(command);
    if (isRestricted && !adapter.hookAllowsCommands)
      return entry.permissions === 'read-only' ? { refusal: "A rule of the person's restricts that command." } : {};
    await this.sandboxes.ensure(member);
    // After this line the client still sees the command's own words, so the person's rules for them hold.
    const words = `. ${quote(plan.enter)} || exit\n${command}`;
    return { isAllowed: true, changes: { command: isRestricted ? words : this.#wrapped(member, command, 1) } };
  }

  confineFileTool(member: Member, call: ToolCall, plan: SandboxPlan): Promise<HookAnswer> {
    return judgeFileTool(member, call, plan, this.project, () => this.sandboxes.allowedFolders(member));
  }

  /** For any other member. Undefined unless the command only looks, is listed, or is a check that can be confined. */
  async allowHarmless(member: Member, call: ToolCall): Promise<HookAnswer | undefined> {
    const { command } = call;
    const plan = planOf(member);
    const kind = command && (await kindOfCommand(call, member, this.project, this.settings.current.unaskedCommands));
    if (kind === 'check' && plan) return this.confine(member, call, plan);
    if (kind !== 'unasked') return undefined;
    const { restrictsCommand, confinesItself } = await member.clientRules();
    // Such a client's sandbox asks about nothing that stays inside it.
    if (confinesItself && member.adapter.needsDoor) return {};
    if (member.adapter.hookAllowsCommands) return { isAllowed: true };
    return restrictsCommand?.(command)
      ? {}
      : { isAllowed: true, changes: { command: this.#wrapped(member, command, 0) } };
  }

  #wrapped({ name }: Member, command: string, wrapper: 0 | 1): string {
    return joinWords([wrappersIn(filesDirOf(this.project, name))[wrapper], command]);
  }
}

/** A command as the agent gave it. */
export function withoutWrapper(command: string): string {
  const wrapped = /^'?\/.*?\/members\/[^/]+\/(?:sandbox\/sh|unasked)'? (.*)/s.exec(command)?.[1];
  return wrapped ? unquote(wrapped) : command.replace(/^\. .*\/sandbox\/enter'? \|\| exit\n/, '');
}
