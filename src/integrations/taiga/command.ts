// The command `crew taiga`.
import { withLock } from '../../base/lock.ts';
import { localCommand } from '../../project/local-command.ts';
import type { Outcome } from '../../protocol/command.ts';
import { CrewError, EXIT, exitCodeOf, messageOf } from '../../protocol/errors.ts';
import { table } from '../../protocol/table.ts';
import { openRepository } from '../../tasks/task.ts';
import { changesOf, type Payload } from './changes.ts';
import { readTaigaConfig } from './config.ts';
import { push } from './push.ts';

export default localCommand({
  summary: "Mirror the tasks' state to Taiga, one way",
  topic: 'Planning',
  params: { dryRun: { type: 'boolean', help: 'Only show the changes; needs no account' } },
  examples: ['crew taiga --dry-run'],
  doing: 'Talking to Taiga',

  async run({ dryRun }, { project, caller }) {
    if (!dryRun && caller.kind !== 'person')
      throw new CrewError('Only the person may push to Taiga. Ask them to, or add --dry-run.', 'failed');
    const repository = openRepository(project);
    const config = readTaigaConfig(project);

    async function mirror(): Promise<Outcome> {
      const { changes, faults } = changesOf(repository, config);
      const due = changes.filter(({ payload }) => payload.action !== 'none');
      const { pushed, errors, notes } =
        dryRun || due.length === 0
          ? { pushed: due.map(({ payload }) => payload), errors: [], notes: [] }
          : await push(due, config, process.env);
      const summary =
        due.length + faults.length === 0
          ? 'Nothing has changed since the last push.'
          : dryRun && 'A dry run: nothing was sent.';
      return {
        value: dryRun ? changes.map(({ payload }) => payload) : pushed,
        out: table(pushed.map(rowOf)),
        note: [...config.warnings, ...notes, ...faults, ...errors.map(messageOf), summary].filter(Boolean).join('\n'),
        exitCode: Math.max(faults.length > 0 ? EXIT.failed : 0, ...errors.map(exitCodeOf)),
      };
    }
    // Two pushes at once would each create the same card.
    return dryRun ? mirror() : withLock(project.stateDir, 'taiga', mirror);
  },
});

function rowOf({ action, task, level, ref, taiga_status, is_blocked, comment }: Payload): string[] {
  const state = [taiga_status, is_blocked && 'blocked', comment && 'with a comment'].filter(Boolean).join(', ');
  return [action, task, ref ? `#${ref}` : level, state];
}
