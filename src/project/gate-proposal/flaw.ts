import type { Environment } from '../../protocol/wire.ts';
import type { Config } from '../config/shape.ts';
import { Checkout } from './checkout.ts';
import { expand, leavesOf } from './commands/expand.ts';
import { parseScript } from './commands/shell.ts';
import { isFixer } from './commands/tools.ts';
import { lineOf, unwrap } from './commands/wrappers.ts';
import { proposeGates } from './propose.ts';

/** What reading a configured gate shows to be wrong with it. A program that is not well known gets the benefit of the doubt. */
export function flawOf(root: string, env: Environment, { verify, checks }: Config): string | undefined {
  const checkout = new Checkout(root);
  const leaves = parseScript(verify, '.').flatMap((call) => leavesOf(expand(checkout, call)));
  const lines = leaves.map(({ call }) => lineOf(unwrap(call.words).words));
  const kinds = leaves.map(({ tool }, at) => (isFixer(lines[at]!) ? 'fixer' : tool.kind));
  const mayTest = checks.length > 0 || kinds.some((kind) => ['test', 'unknown', 'unfit'].includes(kind));
  // Tests can be made of shell tools such as `grep`.
  if (mayTest || kinds.every((kind) => kind === 'idle')) return undefined;
  const better = proposeGates(root, env)[0]?.verify;
  return better && `verify runs none of the project's tests. This would: ${better}`;
}
