import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { ensureSharedDir, type Project } from '../../core/project.ts';

/** Saves text that cannot be typed to the mail-board, and returns what to type instead. */
export function postToBoard(project: Project, text: string): string {
  const dir = join(project.sharedDir, 'mail-board');
  ensureSharedDir(project);
  mkdirSync(dir, { recursive: true });
  const path = join(dir, `message-${randomBytes(4).toString('hex')}.md`);
  writeFileAtomic.sync(path, text);
  return `This message is in a file. Read all of it: ${path}`;
}
