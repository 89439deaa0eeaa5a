// Where version 0.1.0 kept its git hooks. Every command checks these folders, so this file must stay small.
import { join } from 'node:path';
import { configHome } from '../base/paths.ts';
import type { Environment } from '../protocol/wire.ts';

export function oldHookFolders(stateDir: string, env: Environment): { local: string; global: string } {
  return { local: join(stateDir, 'githooks'), global: join(configHome(env), 'githooks') };
}
