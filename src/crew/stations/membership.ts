// A crew's stored membership of a station: its address and its credentials.
import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { configHome, shortHash } from '../../base/paths.ts';
import { Stored } from '../../base/stored.ts';
import type { Project } from '../../project/project.ts';
import { accessSchema } from './access.ts';

const schema = z.extend(accessSchema, {
  station: z.string(),
  /** The crew's name when it joined, which stays its address. */
  crew: z.string(),
  /** Tells this crew from another of the same name on this station. */
  place: z.string(),
  /** The secret from which the keys of attachments are derived. */
  secret: z.string(),
  /** Crews that the person has deleted, each with the revision of its presence at that time. */
  forgotten: z.record(z.string(), z.number()),
});
export type Membership = z.infer<typeof schema>;

export function readMembership(project: Project): Membership | null {
  return fileAt(pathOf(project)).value;
}

/** The file is in the person's configuration, so that no repository can join a station by itself. */
export function saveMembership(project: Project, membership: Membership | null): void {
  const path = pathOf(project);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  if (membership) fileAt(path).save(membership);
  else rmSync(path, { force: true });
}

/** What a station's name is claimed with. All the crews of this user and machine share it. */
export function machineId(): string {
  mkdirSync(folder(), { recursive: true, mode: 0o700 });
  const file = new Stored(join(folder(), 'machine.json'), z.string(), '');
  if (!file.value) file.save(randomUUID());
  return file.value;
}

export function holdsCredentials(path: string): boolean {
  return existsSync(folder()) && dirname(realpathSync(path)) === realpathSync(folder());
}

const folder = () => join(configHome(process.env), 'stations');
const pathOf = ({ stateDir }: Project) => join(folder(), `${shortHash(stateDir)}.json`);
const fileAt = (path: string) => new Stored<Membership | null>(path, z.nullable(schema), null);
