import { delimiter, join } from 'node:path';
import { findExecutable } from '../../base/executables.ts';
import { gitPaths } from '../../base/git.ts';
import { runProgram } from '../../base/run-program.ts';
import type { Repository } from '../task.ts';
import { describeUntrusted, isTrusted, toolLine } from '../trust.ts';

/** Runs each trusted tool on the staged files that have its extensions. */
export function runPreCommit({ project, config }: Repository, root: string): { ok: boolean; report: string } {
  if (config.preCommit.length === 0) return { ok: true, report: '' };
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
  return { ok, report: lines.join('\n') };
}
