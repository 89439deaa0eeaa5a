import { attempt } from '../../base/attempt.ts';
import { EXIT } from '../../protocol/errors.ts';
import { runPreCommit } from '../commits/pre-commit.ts';
import { markUnseen, untrustedItems } from '../trust.ts';
import { checkoutHere, gitHookCommand } from './shared/context.ts';

export default gitHookCommand({
  summary: 'Run the configured tools on the staged files (a git hook)',
  topic: 'For agents',
  params: {},

  run(_, { config, project, caller }) {
    // Once committed here, an agent's edit of the configuration would pass for the person's own.
    const untrusted = () => untrustedItems({ project, config }).map(({ value }) => value);
    if (caller.kind !== 'person' && checkoutHere(project) === project.root)
      attempt(() => markUnseen(project, untrusted()));
    const { ok, report } = runPreCommit({ project, config }, checkoutHere(project));
    return { note: report, exitCode: ok ? 0 : EXIT.failed };
  },
});
