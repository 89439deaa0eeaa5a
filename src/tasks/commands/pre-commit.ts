import { attempt } from '../../base/attempt.ts';
import { EXIT } from '../../protocol/errors.ts';
import { runPreCommit } from '../commits/pre-commit.ts';
import { markUnseen, openDemands } from '../trust.ts';
import { checkoutHere, gitHookCommand } from './shared/context.ts';

export default gitHookCommand({
  summary: 'Run the configured tools on the staged files (a git hook)',
  topic: 'For agents',
  params: {},

  run(_, { config, project, caller }) {
    // Once committed here, an agent's edit of the configuration would pass for the person's own.
    if (caller.kind !== 'person' && checkoutHere(project) === project.root)
      attempt(() =>
        markUnseen(
          project,
          openDemands({ project, config }).map(({ value }) => value),
        ),
      );
    const { ok, report } = runPreCommit({ project, config }, checkoutHere(project));
    return { note: report, exitCode: ok ? 0 : EXIT.failed };
  },
});
