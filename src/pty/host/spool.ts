import { closeSync, fstatSync, ftruncate, ftruncateSync, openSync, readSync, rmSync, writevSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { runtimeDir } from '../../base/paths.ts';

/** A record is its length, its kind and its bytes. Later versions must go on reading these kinds. */
export const RECORD = { history: 0, checkpoint: 1, output: 2, change: 3 } as const;
export type Kind = (typeof RECORD)[keyof typeof RECORD];
export type Entry = [kind: Kind, bytes: Buffer];

const HEADER_BYTES = 5;
/** A checkpoint begins with its number. */
const TURN_BYTES = 4;
/** A checkpoint is due once the output after it is this long, and twice as long as the checkpoint itself. */
const MIN_OUTPUT_BYTES = 512 * 1024;
/** A write for each read would slow a flood by a quarter, so its output is gathered up to this size or time. */
const GATHER = { bytes: 32 * 1024, ms: 2 };

/**
 * A pane's last checkpoint and all that has happened since, for the host that follows this one. Two files take turns,
 * so that one is always whole. They have no names: only the keeper passes them on, and nothing is left of them on disk.
 */
export class Spool {
  readonly fds: number[];
  #turn = 0;
  #length = 0;
  #dueAt = 0;
  /** A write has failed, as on a full disk. Nothing after the gap could be replayed. */
  #isBroken = false;
  #isClearing = false;
  #isClosed = false;
  #gathered: { bytes: Buffer; length: number; timer: NodeJS.Timeout } | undefined;

  constructor(inherited?: number[]) {
    this.fds = inherited ?? [namelessFile(), namelessFile()];
  }

  /** How much has been written, as a multiple of what makes a checkpoint due. */
  get overdue(): number {
    return this.#isClearing ? 0 : this.#length / this.#dueAt;
  }

  /** The entries of the newer file that has a whole checkpoint. */
  read(): Entry[] {
    const files = this.fds.map(entriesIn);
    const turns = files.map((entries) => entries.find(([kind]) => kind === RECORD.checkpoint)?.[1].readUInt32LE() ?? 0);
    this.#turn = Math.max(...turns);
    const entries = this.#turn > 0 ? files[this.#turn % 2]! : [];
    this.#length = entries.reduce((sum, [, bytes]) => sum + HEADER_BYTES + bytes.length, 0);
    this.#dueAt = this.#length;
    // A record that was cut off must not be read as the end of a later one.
    ftruncateSync(this.#fd, this.#length);
    return entries.map(([kind, bytes]) => [kind, kind === RECORD.checkpoint ? bytes.subarray(TURN_BYTES) : bytes]);
  }

  /** Adds the output of a flood, a little later. */
  gather(output: Buffer): void {
    if (this.#gathered && this.#gathered.length + output.length > GATHER.bytes) this.flush();
    if (output.length > GATHER.bytes) return void this.append(RECORD.output, output);
    const end = () => {
      this.flush();
      this.#gathered = undefined;
    };
    this.#gathered ??= { bytes: Buffer.allocUnsafeSlow(GATHER.bytes), length: 0, timer: setTimeout(end, GATHER.ms) };
    if (this.#gathered.length === 0) this.#gathered.timer.refresh();
    this.#gathered.length += output.copy(this.#gathered.bytes, this.#gathered.length);
  }

  append(kind: Kind, bytes: Buffer): void {
    this.flush();
    if (this.#isBroken) this.#length += bytes.length;
    else this.#write([[kind, bytes]]);
  }

  checkpoint(history: Buffer[], state: Buffer): void {
    this.flush();
    const former = this.#fd;
    const turn = Buffer.alloc(TURN_BYTES);
    turn.writeUInt32LE(++this.#turn);
    if (fstatSync(this.#fd).size > 0) attempt(() => ftruncateSync(this.#fd));
    this.#length = 0;
    this.#write([
      ...history.map((bytes): Entry => [RECORD.history, bytes]),
      [RECORD.checkpoint, Buffer.concat([turn, state])],
    ]);
    this.#dueAt = this.#length + Math.max(MIN_OUTPUT_BYTES, 2 * this.#length);
    if (this.#isBroken) {
      // The former file is still the best that there is.
      this.#turn--;
      return;
    }
    // Freeing a file's blocks waits for the disk.
    this.#isClearing = true;
    ftruncate(former, () => {
      this.#isClearing = false;
      if (this.#isClosed) this.close();
    });
  }

  flush(): void {
    const gathered = this.#gathered;
    if (!gathered?.length) return;
    const output = gathered.bytes.subarray(0, gathered.length);
    gathered.length = 0;
    this.append(RECORD.output, output);
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#gathered?.timer);
    if (!this.#isClearing) for (const fd of this.fds) closeSync(fd);
  }

  get #fd(): number {
    return this.fds[this.#turn % 2]!;
  }

  #write(entries: Entry[]): void {
    const parts = entries.flatMap(([kind, bytes]) => {
      const header = Buffer.allocUnsafe(HEADER_BYTES);
      header.writeUInt32LE(bytes.length);
      header[4] = kind;
      return [header, bytes];
    });
    const length = parts.reduce((sum, part) => sum + part.length, 0);
    this.#isBroken = attempt(() => writevSync(this.#fd, parts, this.#length)) !== length;
    this.#length += length;
  }
}

function namelessFile(): number {
  const path = join(runtimeDir(), `${process.pid}.spool`);
  const fd = openSync(path, 'w+', 0o600);
  rmSync(path);
  return fd;
}

/** A record that was cut off is left out. */
function entriesIn(fd: number): Entry[] {
  const bytes = Buffer.alloc(fstatSync(fd).size);
  readSync(fd, bytes, { position: 0 });
  const entries: Entry[] = [];
  for (let at = 0; at + HEADER_BYTES <= bytes.length; ) {
    const end = at + HEADER_BYTES + bytes.readUInt32LE(at);
    if (end <= bytes.length) entries.push([bytes[at + 4] as Kind, bytes.subarray(at + HEADER_BYTES, end)]);
    at = end;
  }
  return entries;
}
