// Attachments. NATS cannot keep stations apart within an object store, so each file is encrypted, and its key and digest
// travel in the letter, whose subject proves the sender.
import { createCipheriv, createDecipheriv, createHash, createHmac } from 'node:crypto';
import { constants, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { Readable } from 'node:stream';
import type { ObjectStore } from '@nats-io/obj';
import type { Project } from '../../../project/project.ts';
import { CrewError, codeOf } from '../../../protocol/errors.ts';
import { oneLine } from '../../../protocol/text.ts';
import { placeOnBoard } from '../../mail/attachments.ts';
import { safeText } from '../../mail/envelope.ts';
import type { FileNote, LetterPacket } from './packets.ts';

const CIPHER = 'aes-256-ctr';
/** Each key encrypts only one content, so the counter can start at zero. */
const COUNTER = Buffer.alloc(16);
const STALLED_MS = 30_000;
/** Git, or an agent's client, obeys files with these names wherever it finds them. */
const INSTRUCTION_FILE = /^(\.|(agents|claude|gemini|qwen)\b.*\.md$)/i;

/** The file itself is at fault, so trying again is of no use. */
export class BadFile extends CrewError {}

export function objectName(station: string, id: string, index: number): string {
  return `${station}-${id}-${index}`;
}

export async function upload(store: ObjectStore, name: string, path: string, secret: string): Promise<FileNote> {
  // Agents can write to the mail-board, and a link put there must not get another file sent.
  await using file = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK).catch((error) =>
    Promise.reject(new BadFile(`${path} could not be read (${codeOf(error)})`)),
  );
  if (!(await file.stat()).isFile()) throw new BadFile(`${path} is not a regular file`);
  const read = (): AsyncIterable<Buffer> => file.createReadStream({ start: 0, autoClose: false });
  const hash = createHash('sha256');
  let size = 0;
  for await (const block of read()) {
    hash.update(block);
    size += block.length;
  }
  const digest = hash.digest('hex');
  const key = createHmac('sha256', secret).update(`${name} ${digest}`).digest();
  const description = createHash('sha256').update(key).digest('hex');
  const stored = await store.info(name);
  if (stored?.deleted || stored?.description !== description) {
    const cipher = createCipheriv(CIPHER, key, COUNTER);
    const encrypted = Readable.from(read()).map((block: Buffer) => cipher.update(block));
    await store.put({ name, description }, Readable.toWeb(encrypted) as ReadableStream<Uint8Array>);
  }
  return { name: basename(path).replaceAll('\\', '_'), size, digest, key: key.toString('hex') };
}

/** Puts all of a letter's files on the mail-board, or none. */
export async function saveFiles(
  project: Project,
  store: ObjectStore,
  station: string,
  { id, files }: LetterPacket,
): Promise<string[]> {
  const saved: string[] = [];
  try {
    for (const [index, note] of files.entries()) {
      const name = oneLine(safeText(note.name));
      const write = (path: string) => download(store, objectName(station, id, index), note, path);
      saved.push(await placeOnBoard(project, INSTRUCTION_FILE.test(name) ? `${station}-${name}` : name, write));
    }
    return saved;
  } catch (error) {
    for (const path of saved) rmSync(path, { force: true });
    throw error;
  }
}

/** Writes an attachment to a new file, and throws unless it is the one that the letter describes. */
async function download(store: ObjectStore, name: string, note: FileNote, path: string): Promise<void> {
  const object = await store.get(name);
  if (!object) throw new BadFile('it is no longer on the NATS server');
  const reader = object.data.getReader();
  const cancel = () => reader.cancel().catch(() => {});
  const stall = setTimeout(cancel, STALLED_MS);
  try {
    await using file = await open(path, 'wx');
    const decipher = createDecipheriv(CIPHER, Buffer.from(note.key, 'hex'), COUNTER);
    const hash = createHash('sha256');
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      stall.refresh();
      const block = decipher.update(next.value);
      size += block.length;
      if (size > note.size) throw new BadFile(`it holds more than its stated ${note.size} bytes`);
      hash.update(block);
      // The client reads on whether or not we keep up, so only a blocking write keeps the file out of memory.
      writeFileSync(file.fd, block);
    }
    if (hash.digest('hex') !== note.digest) throw new BadFile('it arrived damaged');
    await file.sync();
  } finally {
    clearTimeout(stall);
    await cancel();
  }
}
