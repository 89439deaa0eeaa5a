// The list of this machine's crews.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { namesIn } from '../base/files.ts';
import { stateHome } from '../base/paths.ts';
import { Stored } from '../base/stored.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Project } from './project.ts';

const text = z.string();
const entrySchema = z.optional(z.object({ name: text, root: text, stateDir: text, sharedDir: text }));

/** The folder that lists the crews. Each crew has its own file, so that two servers never write the same file. */
export function crewsDir(env: Environment): string {
  return join(stateHome(env), 'crews');
}

/** This machine's crews whose folders still exist, by name. */
export function knownCrews(env: Environment): Project[] {
  const dir = crewsDir(env);
  return namesIn(dir)
    .flatMap((name) => (name.endsWith('.json') && crewFile(join(dir, name)).value) || [])
    .filter(({ root, stateDir }) => existsSync(root) && existsSync(stateDir))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** A damaged file is rewritten when its crew is next used, and must not hide the other crews. */
export function crewFile(path: string): Stored<Project | undefined> {
  return new Stored(path, entrySchema, undefined, { isDisposable: true });
}
