import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn } from '../base/files.ts';
import { stateHome } from '../base/paths.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Project } from './project.ts';

export const ENTRY_VERSION = 1;

/** It has a file for each crew, so that no two servers write the same one. */
export function crewsDir(env: Environment): string {
  return join(stateHome(env), 'crews');
}

/** This machine's crews whose folders still exist, by name. */
export function knownCrews(env: Environment): Project[] {
  const dir = crewsDir(env);
  return namesIn(dir)
    .flatMap((name) => (name.endsWith('.json') && readEntry(join(dir, name))) || [])
    .filter(({ root, stateDir }) => existsSync(root) && existsSync(stateDir))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Checked by hand, because the quick commands load no zod. */
function readEntry(path: string): Project | undefined {
  try {
    const { version, value } = JSON.parse(readFileSync(path, 'utf8')) as { version: number; value: Project };
    const { name, root, stateDir, sharedDir } = value;
    const isWhole = [name, root, stateDir, sharedDir].every((field) => typeof field === 'string');
    return version === ENTRY_VERSION && isWhole ? value : undefined;
  } catch {
    // A damaged entry is written anew when its crew is next used, and must not stop the others.
    return undefined;
  }
}
