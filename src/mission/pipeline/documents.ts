// Reads and writes the documents that a pipeline's stages hand in.
import { appendFileSync, existsSync, lstatSync, mkdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { namesIn, readText, replaceFile } from '../../base/files.ts';
import { isWithin, resolveLinks, writablePath } from '../../base/inside.ts';
import type { Project } from '../../project/project.ts';
import { slugOf } from '../../tasks/new-spec.ts';
import { PIPELINE_DIR } from '../../tasks/task.ts';
import type { Mode } from '../modes/modes.ts';
import type { Pipeline, Result, Step } from './pipeline.ts';

export const REPORT = 'report.md';
const PARTS = 'parts';
const EARLIER = 'earlier';
const KEPT = { trend: 'kept/trend.md', baseline: 'kept/baseline.md' };

/** Each request gets a new folder, unless its mode names a fixed folder. */
export function folderFor({ root }: Project, { folder }: Mode, request: string, taken: string[]): string {
  const path = (suffix: string) => `${PIPELINE_DIR}/${folder.replaceAll('{name}', slugOf(request) + suffix)}`;
  if (!folder.includes('{name}')) return path('');
  for (let number = 1; ; number++) {
    const free = path(number > 1 ? `-${number}` : '');
    if (!existsSync(join(root, free)) && !taken.includes(free)) return free;
  }
}

/** Where crew keeps its own copies of a pipeline's documents, out of the reach of git clean. */
export function copiesOf({ stateDir }: Project, { id, startedAt }: Pipeline): string {
  return join(stateDir, 'runs', `${id}-${startedAt}`);
}

/** A pipeline's folder in the main checkout. Only crew writes there, and nothing is ever overwritten. */
export class Documents {
  readonly dir: string;

  constructor(
    private readonly project: Project,
    private readonly pipeline: Pick<Pipeline, 'folder'>,
    private readonly copies?: string,
  ) {
    this.dir = join(project.root, pipeline.folder);
  }

  /** Ignores a link that leads out of the repository, since the text is sent to a model. */
  read(name: string): string | undefined {
    const path = resolveLinks(join(this.dir, name));
    const text = isWithin(path, this.project.root) ? readText(path) : undefined;
    // The person may have edited the document since it was last copied.
    if (text !== undefined) this.#keepCopy(name, text);
    return text;
  }

  /** Puts back the documents that have gone from the folder. */
  restore(): void {
    const { copies } = this;
    if (!copies) return;
    for (const dir of ['', `${PARTS}/`])
      for (const name of namesIn(join(copies, dir)).flatMap((each) => (each.endsWith('.md') ? dir + each : [])))
        if (!lstatSync(join(this.dir, name), { throwIfNoEntry: false }))
          replaceFile(this.#writable(name), readText(join(copies, name))!);
  }

  write(name: string, text: string): void {
    if (this.read(name) === text) return;
    this.#setAside(name);
    replaceFile(this.#writable(name), text, { flush: true });
    this.#keepCopy(name, text);
  }

  /** Sets aside the documents of an earlier pipeline, which must not count in the new pipeline's score. */
  clear(): void {
    for (const name of namesIn(this.dir).filter((each) => /\.md$/i.test(each))) this.#setAside(name);
  }

  /** Saves what a persona needs in later pipelines: each score, or its first report. */
  keep({ keeps }: Step, text: string, { label }: Result): void {
    if (keeps === 'trend')
      appendFileSync(this.#writable(KEPT.trend), `- ${new Date().toISOString().slice(0, 16)}Z: ${label}\n`);
    if (keeps === 'baseline' && !this.read(KEPT.baseline)) this.write(KEPT.baseline, text);
  }

  kept({ keeps }: Step): string | undefined {
    return keeps && this.read(KEPT[keeps]);
  }

  #keepCopy(name: string, text: string): void {
    const isStageDocument = name !== REPORT && ['.', PARTS].includes(dirname(name));
    const path = this.copies && isStageDocument && join(this.copies, name);
    if (!path || readText(path) === text) return;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, text, { flush: true });
  }

  #setAside(name: string): void {
    const path = join(this.dir, name);
    if (!lstatSync(path, { throwIfNoEntry: false })) return;
    const place = (number: number) => this.#writable(`${EARLIER}/${name.replace(/\.md$/i, '')}.${number}.md`);
    let number = 1;
    while (existsSync(place(number))) number++;
    renameSync(path, place(number));
  }

  #writable(name: string): string {
    return writablePath(this.project.root, `${this.pipeline.folder}/${name}`);
  }
}

export function documentOf({ document }: Step, part: string): string {
  return part ? `${PARTS}/${document.replace(/\.md$/, '')}.${part}.md` : document;
}
