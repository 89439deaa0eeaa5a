import { constants, copyFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { codeOf } from '../protocol/errors.ts';
import { attempt } from './attempt.ts';
import { shortHash } from './paths.ts';
import { sha256 } from './sha256.ts';

/** Copies a file that is about to be replaced to a name beside it, and returns the copy's path. */
export function backUp(path: string): string {
  for (let time = Date.now(); ; time++) {
    try {
      copyFileSync(path, `${path}.${time}.bak`, constants.COPYFILE_EXCL);
      return `${path}.${time}.bak`;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/** Writes a generated file. If somebody has edited the old file, backs it up first and returns the backup's path. */
export function writeGenerated(
  { stateDir }: { stateDir: string },
  path: string,
  text: string,
  write: (path: string, text: string) => void = writeFileSync,
): string | undefined {
  const note = join(stateDir, 'generated', shortHash(resolve(path)));
  const before = statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
  const isEdited = before && before !== text && sha256(before) !== attempt(() => readFileSync(note, 'utf8'));
  const backup = isEdited ? backUp(path) : undefined;
  write(path, text);
  // A sandbox may forbid this write. The only cost is one needless backup next time.
  attempt(() => {
    mkdirSync(dirname(note), { recursive: true, mode: 0o700 });
    writeFileSync(note, sha256(text));
  });
  return backup;
}
