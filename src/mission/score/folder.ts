// Reads a pipeline's documents and the files that they refer to, but nothing outside the repository.
import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, posix } from 'node:path';
import { namesIn, readText } from '../../base/files.ts';
import { realPathInside } from '../../base/inside.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { anchorsIn } from './anchors.ts';
import { isMarkdown, isScored } from './writers.ts';

/** The file that a reference leads to, or why it cannot be read. Only Markdown has anchors to check. */
type Target = { file: string; anchors?: Set<string> } | { missing: string };

export class Folder {
  readonly #dir: string;
  readonly #root: string;
  /** The folder that holds `.claude`. If `root` is a worktree, this is the main checkout. */
  readonly #home: string;
  readonly #targets = new Map<string, Target>();

  constructor(dir: string, root: string) {
    if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
      throw new CrewError(`There is no folder ${dir}. Give the folder of one pipeline, such as .claude/pipeline/NAME.`);
    this.#dir = realpathSync.native(dir);
    this.#root = realpathSync.native(root);
    this.#home = homeOf(this.#dir) ?? this.#root;
  }

  documents(): { name: string; text: string }[] {
    const names = namesIn(this.#dir).filter(isScored).sort();
    return names.flatMap((name) => {
      const text = this.read(name);
      return text === undefined ? [] : { name, text };
    });
  }

  read(name: string): string | undefined {
    const file = this.#inside(join(this.#dir, name));
    return file && statSync(file).isFile() ? readText(file) : undefined;
  }

  target(path: string): Target {
    const name = posix.normalize(path);
    if (!this.#targets.has(name)) this.#targets.set(name, this.#find(name));
    return this.#targets.get(name)!;
  }

  #find(path: string): Target {
    const places = [
      !path.includes('/') && this.#dir,
      path.startsWith('harness/') && join(this.#home, '.claude'),
      path.startsWith('.claude/') && this.#home,
      this.#root,
    ];
    const file = places.map((place) => place && this.#inside(join(place, path))).find(Boolean);
    if (!file) return { missing: 'There is no such file in the repository.' };
    try {
      return isMarkdown(file) ? { file, anchors: new Set(anchorsIn(readText(file) ?? '')) } : { file };
    } catch (error) {
      return { missing: messageOf(error) };
    }
  }

  #inside(path: string): string | undefined {
    const shared = this.#home === this.#root ? this.#root : join(this.#home, '.claude');
    return realPathInside(path, this.#dir, this.#root, shared);
  }
}

/** The folder whose `.claude` holds `dir`. */
export function homeOf(dir: string): string | undefined {
  if (dirname(dir) === dir) return undefined;
  return basename(dir) === '.claude' ? dirname(dir) : homeOf(dirname(dir));
}
