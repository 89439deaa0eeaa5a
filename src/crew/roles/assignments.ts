import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { overlap } from '../../base/glob.ts';
import { Stored } from '../../base/stored.ts';
import { ASSIGNMENT_STATES, type Assignment, isOpen } from '../../protocol/assignments.ts';

const VERSION = 1;
const KEPT_CLOSED = 100;

const schema = z.array(
  z.object({
    id: z.string(),
    task: z.string(),
    worker: z.string(),
    files: z.array(z.string()),
    state: z.enum(ASSIGNMENT_STATES),
    iterations: z.int(),
    maxIterations: z.int(),
    verifier: z.nullable(z.string()),
    note: z.string(),
  }),
);

/** Who was given what, and so who owns which files. */
export class Assignments extends EventEmitter<{ change: []; moved: [Assignment] }> {
  readonly #file: Stored<Assignment[]>;

  constructor(stateDir: string) {
    super();
    this.#file = new Stored(join(stateDir, 'assignments.json'), VERSION, schema, []);
  }

  /** Oldest first. */
  get all(): Assignment[] {
    return this.#file.value;
  }

  get open(): Assignment[] {
    return this.all.filter(isOpen);
  }

  get nextId(): string {
    return `A${Number(this.all.at(-1)?.id.slice(1) ?? 0) + 1}`;
  }

  overlapping(claim: string): Assignment[] {
    return this.open.filter(({ files }) => files.some((other) => overlap(claim, other)));
  }

  /** Adds or replaces these, all together. */
  put(changed: Assignment[]): void {
    if (changed.length === 0) return;
    const all = [...new Map([...this.all, ...changed].map((assignment) => [assignment.id, assignment])).values()];
    const forgotten = new Set(all.filter((assignment) => !isOpen(assignment)).slice(0, -KEPT_CLOSED));
    this.#file.save(all.filter((assignment) => !forgotten.has(assignment)));
    for (const assignment of changed) this.emit('moved', assignment);
    this.emit('change');
  }

  /** A member has left its role or the crew: its files are free, and what it was verifying waits for another. */
  abandon(name: string, note: string): void {
    const own = this.open.filter(({ worker }) => worker === name);
    const verifying = this.open.filter(({ verifier, state }) => verifier === name && state === 'verifying');
    this.put([
      ...own.map((assignment): Assignment => ({ ...assignment, state: 'dropped', note })),
      ...verifying.map((assignment): Assignment => ({ ...assignment, state: 'done', verifier: null })),
    ]);
  }
}
