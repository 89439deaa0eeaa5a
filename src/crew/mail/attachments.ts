import { constants, existsSync, linkSync, readdirSync, realpathSync, rmSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, extname, join } from 'node:path';
import { identityOf } from '../../base/process-identity.ts';
import { type Project, sharedFolder } from '../../project/project.ts';
import { CrewError, codeOf, messageOf } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import { oneLine } from '../../protocol/text.ts';
import { holdsCredentials } from '../stations/membership.ts';
import { draftIn } from './board.ts';
import { keptFolder } from './kept-files.ts';

const BLOCK_BYTES = 1024 * 1024;

/** Refuses, before anything is copied or sent, a file that could not be attached anywhere. */
export function checkAttachment(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new CrewError(`Cannot attach ${path}: ${stats ? 'it is not a regular file' : 'there is no such file'}.`);
  if (holdsCredentials(path)) throw new CrewError(`Cannot attach ${path}: it holds a station's credentials.`);
}

/** Refuses attachments that exceed the stricter limits between stations. */
export function checkRemoteAttachments(paths: string[]): void {
  // One file is reserved for a text that is too long to type.
  if (paths.length >= LIMITS.remoteFiles)
    throw new CrewError(`A message to another station takes ${LIMITS.remoteFiles - 1} files at most.`);
  const large = paths.find((path) => statSync(path).size > LIMITS.remoteFileBytes);
  if (large)
    throw new CrewError(`${large} is over the limit of ${formatBytes(LIMITS.remoteFileBytes)} between stations.`);
}

/** Saves files on a crew's mail-board, one after another, and returns where they are. */
export async function saveAttachments(project: Project, paths: string[]): Promise<string[]> {
  const saved: string[] = [];
  for (const path of paths) {
    try {
      const board = sharedFolder(project, 'mail-board');
      const real = realpathSync(path);
      const copy = (draft: string) => copyExactly(path, draft);
      saved.push(dirname(real) === board ? real : await placeOnBoard(project, basename(path), copy));
    } catch (error) {
      throw new CrewError(`${path} could not be attached: ${codeOf(error) ?? messageOf(error)}`, 'failed');
    }
  }
  return saved;
}

/** The file appears only when it is complete. Its name differs from every file on the board and every kept copy. */
export async function placeOnBoard(
  project: Project,
  wanted: string,
  write: (draft: string) => Promise<void>,
): Promise<string> {
  const board = sharedFolder(project, 'mail-board');
  removeStaleDrafts(board);
  const draft = draftIn(board);
  const name = oneLine(wanted) || 'file';
  try {
    await write(draft);
    for (let number = 1; ; number++) {
      const target = join(board, number === 1 ? name : `${basename(name, extname(name))}-${number}${extname(name)}`);
      if (existsSync(join(keptFolder(project), basename(target)))) continue;
      try {
        linkSync(draft, target);
        return target;
      } catch (error) {
        if (codeOf(error) !== 'EEXIST') throw error;
      }
    }
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Removes the drafts of servers that were killed. Other crews' running servers write drafts here too. */
function removeStaleDrafts(board: string): void {
  for (const name of readdirSync(board)) {
    const writer = /^\.draft-(\d+)-[\da-f]{12}$/.exec(name)?.[1];
    if (writer && !identityOf(Number(writer))) rmSync(join(board, name), { force: true });
  }
}

async function copyExactly(from: string, to: string): Promise<void> {
  await using source = await open(from, constants.O_RDONLY | constants.O_NONBLOCK);
  const stats = await source.stat();
  if (!stats.isFile()) throw new Error('it is not a regular file');
  await using target = await open(to, 'wx', stats.mode & 0o666);
  const block = Buffer.allocUnsafe(Math.min(BLOCK_BYTES, stats.size + 1));
  for (let copied = 0; ; ) {
    const { bytesRead } = await source.read(block, 0, block.length, null);
    copied += bytesRead;
    if (copied > stats.size) throw new Error(`it holds more than its stated ${stats.size} bytes`);
    if (bytesRead === 0 && copied < stats.size) throw new Error(`it ended after ${copied} of its ${stats.size} bytes`);
    if (bytesRead === 0) return await target.sync();
    await target.writeFile(block.subarray(0, bytesRead));
  }
}
