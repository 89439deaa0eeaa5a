// The syntax colours of the lines that are asked for. Until they arrive, a line has none.
import { setImmediate } from 'node:timers/promises';
import { JobThread } from '../job-thread.ts';
import { lastWhere, type Patch } from './patch.ts';
import type { Mark } from './text.ts';

/** Lines coloured together, so that a comment or a string can span them. */
const BLOCK_LINES = 200;
const CACHED_BLOCKS = 300;

export interface SyntaxJob {
  path: string;
  lines: string[];
}

const highlighter = new JobThread<SyntaxJob, Mark[][]>('syntax.cjs', { timeoutMs: 5000, idleMs: 60_000 });

export class Syntax {
  /** By the index of a block's first line. */
  readonly #blocks = new Map<number, Mark[][]>();
  readonly #wanted = new Set<number>();
  #isBusy = false;

  constructor(
    private readonly patch: Patch,
    private readonly onColoured: () => void,
  ) {}

  /** Forgets the blocks that were asked for, because they may have scrolled out of sight. */
  beginFrame(): void {
    this.#wanted.clear();
  }

  marksOf(index: number): Mark[] {
    const { hunks } = this.patch;
    const hunk = hunks[lastWhere(hunks.length, (at) => hunks[at]! <= index)];
    if (hunk === undefined) return [];
    const offset = (index - hunk) % BLOCK_LINES;
    const block = this.#blocks.get(index - offset);
    if (block) return block[offset] ?? [];
    this.#wanted.add(index - offset);
    if (!this.#isBusy) this.#colourWanted();
    return [];
  }

  async #colourWanted(): Promise<void> {
    this.#isBusy = true;
    // Let the frame that asked for the colours be painted first.
    await setImmediate();
    for (const start of this.#wanted) {
      this.#blocks.set(start, (await highlighter.run(this.#jobAt(start))) ?? []);
      this.#wanted.delete(start);
      if (this.#blocks.size > CACHED_BLOCKS) this.#blocks.delete(this.#blocks.keys().next().value!);
      this.onColoured();
    }
    this.#isBusy = false;
  }

  /** A block of the new file's text. Removed lines are left empty, and so are very long lines, which would take too long. */
  #jobAt(start: number): SyntaxJob {
    const patch = this.patch;
    const lines: string[] = [];
    for (let index = start; index < start + BLOCK_LINES; index++) {
      const line = patch.line(index);
      if (line.kind === 'gap' || (line.kind === 'hunk' && index > start)) break;
      const isShort = !line.isRest && !patch.line(index + 1).isRest;
      lines.push(isShort && (line.kind === 'added' || line.kind === 'context') ? patch.textOf(line) : '');
    }
    return { path: patch.files[patch.fileAt(start)]!.path, lines };
  }
}
