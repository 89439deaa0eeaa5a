import type { Config } from '../config/shape.ts';
import { Checkout } from './checkout.ts';
import { expand, leavesOf } from './commands/expand.ts';
import { parseScript } from './commands/shell.ts';
import { isFixer } from './commands/tools.ts';
import { lineOf, unwrap } from './commands/wrappers.ts';

type Gate = Pick<Config, 'verify'> & Partial<Pick<Config, 'checks'>>;

const TEST_FILE = /(^|[/._-])(tests?|specs?)[/._-]/i;

/** Whether reading a gate shows that it runs no tests. A program that is not well known gets the benefit of the doubt. */
export function runsNoTests(checkout: Checkout, { verify, checks = [] }: Gate): boolean {
  const leaves = parseScript(verify, '.').flatMap((call) => leavesOf(expand(checkout, call)));
  const lines = leaves.map(({ call }) => lineOf(unwrap(call.words).words));
  const kinds = leaves.map(({ tool }, at) => (isFixer(lines[at]!) ? 'fixer' : tool.kind));
  const mayTest = checks.length > 0 || kinds.some((kind) => ['test', 'unknown', 'unfit'].includes(kind));
  // Tests can be made of shell tools such as `grep`.
  return !mayTest && kinds.some((kind) => kind !== 'idle');
}

/** Whether the repository has test files that the gate leaves out. It reads only tracked files, to be quick enough for a card. */
export function skipsTests(root: string, gate: Gate): boolean {
  const checkout = new Checkout(root, 'tracked');
  return runsNoTests(checkout, gate) && checkout.files.some((path) => TEST_FILE.test(path));
}
