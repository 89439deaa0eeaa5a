import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { shortHash, stateHome } from '../core/paths.ts';
import type { Project } from '../core/project.ts';
import { Stored } from '../core/stored.ts';
import { CrewError } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { oneLine } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import { checkName, nameKey } from './names.ts';

const VERSION = 1;
const schema = z.nullable(
  z.object({ name: z.string(), root: z.string(), stateDir: z.string(), sharedDir: z.string() }),
);

/** This machine's crews, by name. Each has a file of its own, so that no two servers write the same one. */
export class Crews {
  readonly #dir: string;

  constructor(env: Environment) {
    this.#dir = join(stateHome(env), 'crews');
  }

  /** Those whose folder still exists. */
  get all(): Project[] {
    const files = existsSync(this.#dir) ? readdirSync(this.#dir).filter((name) => name.endsWith('.json')) : [];
    return files.flatMap((name) => entryFile(join(this.#dir, name)).value ?? []).filter(({ root }) => existsSync(root));
  }

  get(name: string): Project {
    const { all } = this;
    const [crew, twin] = all.filter((known) => nameKey(known.name) === nameKey(name));
    if (crew && twin)
      throw new CrewError(
        `Two crews are named ${name}: ${crew.root} and ${twin.root}. Run crew rename in one of them.`,
      );
    if (crew) return crew;
    throw new CrewError(
      `No crew on this machine is named "${oneLine(name, 60)}".${didYouMean(
        name,
        all.map((known) => known.name),
      )}`,
    );
  }

  /** A project under the name that it was given, if it has been given one. */
  withName(project: Project): Project {
    return { ...project, name: nameFile(project).value ?? project.name };
  }

  register(project: Project, newName?: string): Project {
    if (newName !== undefined) {
      checkName(newName);
      const holder = this.all.find(
        ({ name, stateDir }) => nameKey(name) === nameKey(newName) && stateDir !== project.stateDir,
      );
      if (holder)
        throw new CrewError(`The crew in ${holder.root} is named ${holder.name} already. Choose another name.`);
      nameFile(project).save(newName);
    }
    const named = this.withName(project);
    const entry = entryFile(this.#pathOf(project));
    if (JSON.stringify(entry.value) !== JSON.stringify(named)) {
      mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
      entry.save(named);
    }
    return named;
  }

  forget(project: Project): void {
    rmSync(this.#pathOf(project), { force: true });
  }

  #pathOf({ stateDir }: Project): string {
    return join(this.#dir, `${shortHash(stateDir)}.json`);
  }
}

/** Throws unless a station's name means this machine. */
export function requireThisStation(station: string): void {
  const own = hostname().toLowerCase();
  if ([own, own.split('.')[0], 'localhost'].includes(station.toLowerCase())) return;
  throw new CrewError(
    `"${oneLine(station, 60)}" is not this machine (${own}), and crew reaches no other.`,
    'unreachable',
  );
}

/** A damaged entry is written anew when its crew next has a member, and must not stop the others. */
function entryFile(path: string): Stored<Project | null> {
  return new Stored(path, VERSION, schema, null, { isDisposable: true });
}

function nameFile({ stateDir }: Project): Stored<string | null> {
  return new Stored(join(stateDir, 'name.json'), VERSION, z.nullable(z.string()), null);
}
