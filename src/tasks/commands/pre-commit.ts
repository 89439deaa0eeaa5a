import { delimiter, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { findExecutable } from '../../base/executables.ts';
import { gitPaths } from '../../base/git.ts';
import { runProgram } from '../../base/run-program.ts';
import type { Words } from '../../protocol/command.ts';
import { EXIT } from '../../protocol/errors.ts';
import type { Repository } from '../task.ts';
import { describeUntrusted, isTrusted, markUnseen, toolLine, untrustedItems } from '../trust.ts';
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
    return runTools({ project, config }, checkoutHere(project));
  },
});

/** Runs each trusted tool on the staged files that have its extensions. */
function runTools({ project, config }: Repository, root: string): Words {
  if (config.preCommit.length === 0) return {};
  // `git commit -a` stages into an index of its own.
  const options = { env: { GIT_INDEX_FILE: process.env.GIT_INDEX_FILE } };
  const staged = gitPaths(root, ['diff', '--cached', '--name-only', '-z', '--diff-filter=ACMR'], options);
  const PATH = [join(root, 'node_modules', '.bin'), process.env.PATH].join(delimiter);
  const lines: string[] = [];
  let ok = true;
  for (const entry of config.preCommit) {
    const { tool, extensions, args, fix } = entry;
    const files = staged
      .filter((path) => extensions.some((extension) => path.endsWith(extension)))
      .map((path) => (path.startsWith('-') ? `./${path}` : path));
    if (files.length === 0) continue;
    if (!isTrusted(project, toolLine(entry))) {
      lines.push(`crew: ${tool} did not run. ${describeUntrusted(toolLine(entry))}`);
      continue;
    }
    const program = findExecutable(tool, { PATH }, root);
    const result = program && runProgram(program, [...args, ...files], { cwd: root });
    if (!result) lines.push(`${tool} is not installed, so it did not check ${files.join(', ')}.`);
    else if (result.status !== 0 && !/no files were processed|(all|every)\b.*\bignored/i.test(result.stderr)) {
      ok = false;
      lines.push(`${result.stdout}${result.stderr}${tool} refused the staged files.${fix ? ` Try: ${fix}` : ''}`);
    }
  }
  return { note: lines.join('\n'), exitCode: ok ? 0 : EXIT.failed };
}
