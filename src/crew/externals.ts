import { randomBytes } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { identityOf } from '../base/process-identity.ts';
import { Stored } from '../base/stored.ts';
import { type Project, sharedFile } from '../project/project.ts';
import { CrewError, codeOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { checkName, nameKey } from './names.ts';

const FILE = 'external-agents.json';
const RECONCILE_MS = 10_000;

const entrySchema = z.object({
  name: z.string(),
  client: z.string(),
  cwd: z.string(),
  pid: z.int().check(z.gte(1)),
  /** Tells this process from a later one with its id. */
  identity: z.string(),
  /** Tells this registration from a later one with its name. */
  instance: z.string(),
  since: z.number(),
});
export type External = z.infer<typeof entrySchema>;

/** Agents that run in terminals of their own. crew lists them, but can neither see them nor type to them. */
export class Externals extends EventEmitter<{ change: []; left: [name: string] }> {
  readonly #file: Stored<External[]>;
  /** The instances that this server has seen alive. An entry that cannot be checked is kept, but not listed. */
  readonly #verified = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly project: Project) {
    super();
    // A damaged file is ignored: it describes only live processes, and a repository may bring any content.
    this.#file = new Stored(join(project.sharedDir, FILE), z.array(entrySchema), [], { isDisposable: true });
    this.reconcile();
  }

  get live(): External[] {
    return this.#file.value.filter(({ instance }) => this.#verified.has(instance));
  }

  get all(): External[] {
    return this.#file.value;
  }

  find(name: string): External | undefined {
    return this.all.find((entry) => nameKey(entry.name) === nameKey(name));
  }

  register(wanted: Pick<External, 'name' | 'client' | 'cwd' | 'pid'>): External {
    checkName(wanted.name);
    this.reconcile();
    const identity = identityOf(wanted.pid);
    if (!identity)
      throw new CrewError(
        `There is no process ${wanted.pid}. Give the id of the client itself, not of a hook or a shell.`,
      );
    const holder = this.find(wanted.name);
    if (holder && (holder.pid !== wanted.pid || holder.identity !== identity)) {
      throw new CrewError(
        `The name "${holder.name}" belongs to process ${holder.pid}. Run crew deregister ${holder.name} first.`,
      );
    }
    if (holder) return holder;
    if (this.all.length >= LIMITS.members)
      throw new CrewError(`A crew is limited to ${LIMITS.members} external members.`);
    const entry = { ...wanted, identity, instance: randomBytes(8).toString('hex'), since: Date.now() };
    this.#save([...this.all, entry]);
    this.reconcile();
    return entry;
  }

  /** Ends no process, since crew did not start them. */
  remove(entries: External[]): void {
    if (entries.length === 0) return;
    this.#save(this.all.filter((entry) => !entries.includes(entry)));
    for (const { name, instance } of entries) {
      this.#verified.delete(instance);
      this.emit('left', name);
    }
    this.emit('change');
  }

  /** Drops the entries whose process has certainly ended, and lists those whose process certainly runs. */
  reconcile(): void {
    clearTimeout(this.#timer);
    const known = this.#verified.size;
    const gone = this.all.filter(({ pid, identity, instance }) => {
      const found = identityOf(pid);
      if (found === identity) this.#verified.add(instance);
      return found === undefined ? hasEnded(pid) : found !== identity;
    });
    if (this.all.length > gone.length) this.#timer = setTimeout(() => this.reconcile(), RECONCILE_MS).unref();
    if (this.#verified.size > known) this.emit('change');
    this.remove(gone);
  }

  #save(entries: External[]): void {
    sharedFile(this.project, FILE);
    this.#file.save(entries);
  }
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}
