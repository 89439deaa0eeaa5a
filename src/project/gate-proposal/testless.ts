// Finds out, without running it, that a gate runs no tests.
import type { Config } from '../config/shape.ts';
import { expand, leavesOf } from './commands/expand.ts';
import { parseScript, unwrappedLineOf } from './commands/shell.ts';
import { isFixer } from './commands/tools.ts';
import { RepoFiles } from './repo-files.ts';

type Gate = Pick<Config, 'verify'> & Partial<Pick<Config, 'checks'>>;

const TEST_FILE = /(^|[/._-])(tests?|specs?)[/._-]/i;

/** An unknown program may run tests, so a gate with such a program gives false. */
export function runsNoTests(repo: RepoFiles, { verify, checks = [] }: Gate): boolean {
  const leaves = parseScript(verify, '.').flatMap((call) => leavesOf(expand(repo, call)));
  const kinds = leaves.map(({ call, tool }) => (isFixer(unwrappedLineOf(call.words)) ? 'fixer' : tool.kind));
  const mayTest = checks.length > 0 || kinds.some((kind) => ['test', 'unknown', 'unfit'].includes(kind));
  // Tests can be made of shell tools such as `grep`.
  return !mayTest && kinds.some((kind) => kind !== 'idle');
}

/** Whether the repository has test files and the gate runs none. Only tracked files are read, so that a card is quick. */
export function skipsTests(root: string, gate: Gate): boolean {
  const repo = new RepoFiles(root, 'tracked');
  return runsNoTests(repo, gate) && repo.files.some((path) => TEST_FILE.test(path));
}
