// Reads, replaces and restores the mission record, `.crew/mission.json`.
import { isUtf8 } from 'node:buffer';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { decodeText, readBounded, saveFile } from '../../base/files.ts';
import { realPathInside } from '../../base/inside.ts';
import { isObject, parseJson } from '../../base/json.ts';
import { type Project, sharedFile } from '../../project/project.ts';
import { CrewError, codeOf, messageOf } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import type { Mission, MissionState } from '../../protocol/mission.ts';
import { sentence } from '../../protocol/text.ts';
import { keepVersion, readVersion, versionNumbers } from './history.ts';
import { validateMission } from './validate.ts';

const FILE = 'mission.json';

export const missionPath = ({ sharedDir }: Project): string => join(sharedDir, FILE);

/** What the mission file holds, with its exact bytes if they could be read. */
export function readMission(project: Project): { state: MissionState; bytes?: Buffer } {
  const path = missionPath(project);
  try {
    // Members may print even an invalid record, and a repository could link it to any of the person's files.
    if (existsSync(path) && !realPathInside(path, project.sharedDir))
      throw new CrewError(`${path} is a link that leads out of .crew. Remove it.`);
    const bytes = readBounded(path, LIMITS.missionBytes);
    return bytes ? { state: stateOf(project, bytes), bytes } : { state: { kind: 'none' } };
  } catch (error) {
    return { state: invalid(project, error) };
  }
}

export function stateOf(project: Project, bytes: Buffer): MissionState {
  try {
    if (!isUtf8(bytes)) throw new CrewError('it is not UTF-8 text; save it as UTF-8');
    const value = parseJson(decodeText(bytes));
    return isEmpty(value) ? { kind: 'none' } : { kind: 'valid', ...validateMission(value) };
  } catch (error) {
    return invalid(project, error);
  }
}

function invalid(project: Project, error: unknown): MissionState {
  return { kind: 'invalid', path: missionPath(project), error: sentence(messageOf(error)) };
}

export function describeInvalid({ path, error }: { path: string; error: string }): string {
  return `The mission record ${path} is invalid: ${error} Mend the file, or replace it with crew mission set.`;
}

/** Adds times to a record, checks it and saves it. `{}` deletes the mission. `replaced` is the previous version. */
export function setMission(project: Project, json: string): { mission?: Mission; replaced?: number } {
  const { state } = readReplaceable(project);
  const mission = stamp(json, state.kind === 'valid' ? state.mission : undefined);
  const bytes = mission && Buffer.from(`${JSON.stringify(mission, null, 2)}\n`);
  if (bytes && bytes.length > LIMITS.missionBytes) {
    throw new CrewError(`Once formatted, the mission is over the limit of ${formatBytes(LIMITS.missionBytes)}.`);
  }
  return { mission, replaced: replace(project, bytes) };
}

/** Brings back a version, by default the newest that differs from the present file. Returns the version's number. */
export function restoreMission(project: Project, wanted: number | undefined): number {
  const { bytes } = readReplaceable(project);
  const isWanted = (number: number) =>
    wanted === undefined ? !bytes?.equals(readVersion(project, number).bytes) : number === wanted;
  const version = versionNumbers(project).find(isWanted);
  const what = wanted === undefined ? 'earlier version' : `version ${wanted}`;
  if (!version) throw new CrewError(`The mission has no ${what}. See crew mission history.`);
  replace(project, readVersion(project, version).bytes);
  return version;
}

/** Throws if the mission file cannot be read, as when it is a folder, a pipe or too large. */
function readReplaceable(project: Project): ReturnType<typeof readMission> {
  const found = readMission(project);
  if (found.state.kind === 'invalid' && !found.bytes) throw new CrewError(found.state.error);
  return found;
}

function replace(project: Project, next: Buffer | undefined): number | undefined {
  const { state, bytes } = readReplaceable(project);
  let replaced: number | undefined;
  try {
    if (state.kind !== 'none') replaced = keepVersion(project, bytes!);
  } catch (error) {
    throw new CrewError(
      `The mission was not changed, since its present version cannot be kept in ${project.stateDir} (${codeOf(error)}). From a sandbox, use the mission_set tool.`,
      'failed',
    );
  }
  if (next) saveFile(sharedFile(project, FILE), next);
  else rmSync(missionPath(project), { force: true });
  // A sandboxed caller may be unable to write the history. The server then keeps the version.
  if (next) attempt(() => keepVersion(project, next));
  return replaced;
}

function stamp(json: string, previous: Mission | undefined): Mission | undefined {
  try {
    const value = parseJson(json);
    if (isEmpty(value)) return undefined;
    const now = new Date().toISOString();
    if (isObject(value)) {
      if (value.started === undefined) value.started = now;
      if (value.status !== undefined && value.status_at === undefined) {
        value.status_at = (value.status === previous?.status && previous.status_at) || now;
      }
    }
    return validateMission(value, now).mission;
  } catch (error) {
    throw new CrewError(`The mission was not changed: ${sentence(messageOf(error))}`);
  }
}

function isEmpty(value: unknown): boolean {
  return isObject(value) && Object.keys(value).length === 0;
}
