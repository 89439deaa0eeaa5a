// The harness is a folder of Markdown notes about the project, which every member is told to read.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readText } from '../../base/files.ts';
import { realPathInside } from '../../base/inside.ts';
import { messageOf } from '../../protocol/errors.ts';

export const HARNESS_DIR = '.claude/harness';

interface HarnessFile {
  name: string;
  path: string;
  state: 'ready' | 'unfinished' | 'skipped';
  /** Why it is skipped. */
  reason?: string;
}

/** Every Markdown file in the harness. A bad file is marked `skipped`, so that it cannot stop a summon. */
export function harnessFiles(root: string): HarnessFile[] {
  const dir = realPathInside(join(root, HARNESS_DIR), root);
  const names = dir && statSync(dir).isDirectory() ? namesIn(dir) : [];
  return names
    .filter((name) => /^[^.].*\.md$/is.test(name))
    .sort()
    .map((name) => {
      const path = join(root, HARNESS_DIR, name);
      return { name, path, ...stateOf(path, root) };
    });
}

function stateOf(path: string, root: string): Pick<HarnessFile, 'state' | 'reason'> {
  if (!realPathInside(path, root)) return { state: 'skipped', reason: 'It links to no file in the repository.' };
  try {
    return { state: readText(path)?.includes('<!--') ? 'unfinished' : 'ready' };
  } catch (error) {
    return { state: 'skipped', reason: messageOf(error) };
  }
}
