import type { Environment } from '../../protocol/wire.ts';
import type { Config } from '../config/shape.ts';
import { Checkout } from './checkout.ts';
import { proposeGates } from './propose.ts';
import { runsNoTests } from './testless.ts';

/** What reading a configured gate shows to be wrong with it. */
export function flawOf(root: string, env: Environment, config: Config): string | undefined {
  const better = runsNoTests(new Checkout(root), config) ? proposeGates(root, env)[0]?.verify : undefined;
  return better && `verify runs none of the project's tests. This would: ${better}`;
}
