import { isUtf8 } from 'node:buffer';
import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { decodeText, readBounded } from '../../core/files.ts';
import { realPathInside } from '../../core/inside.ts';
import { isObject, parseJson } from '../../core/json.ts';
import { type Project, sharedFile } from '../../core/project.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import type { Mission, MissionState } from '../../protocol/mission.ts';
import { sentence } from '../../protocol/text.ts';
import { validateMission } from './validate.ts';

const FILE = 'mission.json';

export function missionPath({ sharedDir }: Project): string {
  return join(sharedDir, FILE);
}

/** What the file holds, with its exact bytes when they could be read. */
export function readMission(project: Project): { state: MissionState; bytes?: Buffer } {
  const path = missionPath(project);
  let bytes: Buffer | undefined;
  try {
    // Members print the record unasked, even an invalid one, and a repository could link it to any file of the person's.
    if (existsSync(path) && !realPathInside(path, project.sharedDir))
      throw new CrewError(`${path} is a link that leads out of .crew. Remove it.`);
    bytes = readBounded(path, LIMITS.missionBytes);
    if (!bytes) return { state: { kind: 'none' } };
    if (!isUtf8(bytes)) throw new CrewError('it is not UTF-8 text; save it as UTF-8');
    const value = parseJson(decodeText(bytes));
    return { state: isEmpty(value) ? { kind: 'none' } : { kind: 'valid', ...validateMission(value) }, bytes };
  } catch (error) {
    return { state: { kind: 'invalid', path, error: sentence(messageOf(error)) }, bytes };
  }
}

export function describeInvalid({ path, error }: { path: string; error: string }): string {
  return `The mission record ${path} is invalid: ${error} Mend the file, or replace it with crew mission set.`;
}

/** Stamps, checks and publishes a record. `{}` deletes the mission, and gives undefined. */
export function setMission(project: Project, json: string): Mission | undefined {
  const path = missionPath(project);
  // Refuses what a reader would refuse: a folder, a pipe, a file past the limit.
  const { state, bytes } = readMission(project);
  if (state.kind === 'invalid' && !bytes) throw new CrewError(state.error);

  const mission = stamp(json, state.kind === 'valid' ? state.mission : undefined);
  if (!mission) {
    rmSync(path, { force: true });
    return undefined;
  }
  const text = `${JSON.stringify(mission, null, 2)}\n`;
  if (Buffer.byteLength(text) > LIMITS.missionBytes) {
    throw new CrewError(`Once formatted, the mission is over the limit of ${formatBytes(LIMITS.missionBytes)}.`);
  }
  writeFileAtomic.sync(sharedFile(project, FILE), text);
  return mission;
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
