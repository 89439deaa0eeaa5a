// Every version of the mission that crew has seen, kept in crew's private folder, out of the reach of git clean.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createFile, namesIn } from '../../base/files.ts';
import type { Project } from '../../project/project.ts';
import { codeOf } from '../../protocol/errors.ts';

const folderOf = ({ stateDir }: Project) => join(stateDir, 'missions');
const pathOf = (project: Project, number: number) => join(folderOf(project), `${number}.json`);

/** The newest first. */
export function versionNumbers(project: Project): number[] {
  return namesIn(folderOf(project))
    .flatMap((name) => Number(/^(\d+)\.json$/.exec(name)?.[1]) || [])
    .sort((a, b) => b - a);
}

/** `keptAt` is in milliseconds since 1970. */
export function readVersion(project: Project, number: number): { bytes: Buffer; keptAt: number } {
  const path = pathOf(project, number);
  return { bytes: readFileSync(path), keptAt: Math.round(statSync(path).mtimeMs) };
}

/** Returns the version's number. The server and a command may be saving the same version at the same time. */
export function keepVersion(project: Project, bytes: Buffer): number {
  for (;;) {
    const [last = 0] = versionNumbers(project);
    if (last > 0 && readVersion(project, last).bytes.equals(bytes)) return last;
    mkdirSync(folderOf(project), { recursive: true, mode: 0o700 });
    try {
      createFile(pathOf(project, last + 1), bytes, { flush: true });
      return last + 1;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}
