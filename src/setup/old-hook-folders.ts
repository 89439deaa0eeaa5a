import { join } from 'node:path';
import { configHome } from '../base/paths.ts';
import type { Environment } from '../protocol/wire.ts';

/** Where version 0.1.0 kept its git hooks. Every command looks, so this stands apart from the code that undoes them. */
export function oldHookFolders(stateDir: string, env: Environment): { local: string; global: string } {
  return { local: join(stateDir, 'githooks'), global: join(configHome(env), 'githooks') };
}
