import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { shortHash } from '../base/paths.ts';
import { Stored } from '../base/stored.ts';
import { crewFile, crewsDir, knownCrews } from '../project/known-crews.ts';
import type { Project } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { oneLine } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import { checkName, nameKey } from './names.ts';

/** This machine's crews, by name. */
export class Crews {
  constructor(private readonly env: Environment) {}

  get all(): Project[] {
    return knownCrews(this.env);
  }

  has(project: Project): boolean {
    return existsSync(this.#pathOf(project));
  }

  get(name: string): Project {
    const { all } = this;
    const [crew, twin] = all.filter((known) => nameKey(known.name) === nameKey(name));
    if (crew && twin)
      throw new CrewError(
        `Two crews are named ${name}: ${crew.root} and ${twin.root}. Run crew rename in one of them.`,
      );
    if (crew) return crew;
    const names = all.map((known) => known.name);
    throw new CrewError(`No crew on this machine is named "${oneLine(name, 60)}".${didYouMean(name, names)}`);
  }

  /** A project under the name that it was given, if it has been given one. */
  withName(project: Project): Project {
    return { ...project, name: nameFile(project).value ?? project.name };
  }

  /** Writes the entry even when unchanged, because other servers watch the folder to learn of this server. */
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
    for (const dir of [project.stateDir, crewsDir(this.env)]) mkdirSync(dir, { recursive: true, mode: 0o700 });
    crewFile(this.#pathOf(project)).save(named);
    return named;
  }

  forget(project: Project): void {
    rmSync(this.#pathOf(project), { force: true });
  }

  #pathOf({ stateDir }: Project): string {
    return join(crewsDir(this.env), `${shortHash(stateDir)}.json`);
  }
}

function nameFile({ stateDir }: Project): Stored<string | null> {
  return new Stored(join(stateDir, 'name.json'), z.nullable(z.string()), null);
}
