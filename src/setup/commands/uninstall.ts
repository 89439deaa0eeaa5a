import { localCommand } from '../../project/local-command.ts';
import { findCheckout } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { dryRun } from '../../protocol/params.ts';
import { lines } from '../../protocol/table.ts';
import {
  OFFICE_HOOKS,
  personalClaudeSettings,
  projectClaudeSettings,
  removeHookSets,
  SCOPE_HOOK,
} from '../claude-settings.ts';
import { removeGlobalHooks, removeLocalHooks } from '../git-hooks.ts';

export default localCommand({
  summary: 'Undo what init and office install did to git and to Claude Code; tasks and branches stay',
  topic: 'Setup',
  params: { global: { type: 'boolean', help: 'Undo init --global' }, dryRun },
  personOnly: true,

  run({ global, dryRun = false }, { project }) {
    if (!global && !findCheckout(project.root))
      throw new CrewError(`${project.root} is not in a git repository. Run this inside one.`);
    const { env } = process;
    const changes = global
      ? [...removeHookSets([OFFICE_HOOKS], personalClaudeSettings(env), dryRun), ...removeGlobalHooks(env, dryRun)]
      : [
          ...removeHookSets([SCOPE_HOOK, OFFICE_HOOKS], projectClaudeSettings(project), dryRun),
          ...removeLocalHooks(project, dryRun),
        ];
    const kept = global
      ? 'Your settings and personas stay.'
      : 'Your tasks, branches, worktrees, brief and configuration stay.';
    return {
      value: { changes },
      out: lines(changes.map((change) => `${dryRun ? 'Would remove' : 'Removed'} ${change}.`)),
      note: changes.length > 0 ? kept : 'Nothing of crew init is installed here.',
    };
  },
});
