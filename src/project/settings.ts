import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { ZodMiniType } from 'zod/mini';
import { decodeText, readBounded, saveFile } from '../base/files.ts';
import { parseLooseJson } from '../base/json.ts';
import { configHome } from '../base/paths.ts';
import { validate } from '../base/validate.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { DEFAULT_SETTINGS, type Settings } from '../protocol/settings.ts';
import { sentence } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import type { Project } from './project.ts';
import { personalSettings, projectSettings } from './settings-schema.ts';

export interface SettingsFiles {
  personal: string;
  project: string;
}

export function settingsFiles(project: Project, env: Environment): SettingsFiles {
  return { personal: join(configHome(env), 'settings.json'), project: join(project.sharedDir, 'settings.json') };
}

/** The person's settings, on top of the project's harmless ones. Throws when either file is broken. */
export function readSettings({ personal, project }: SettingsFiles): Settings {
  const own = check(personal, readText(personal), personalSettings);
  const shared = check(project, readText(project), projectSettings);
  // Text from a repository must not look like crew's own words.
  if (shared.watchdog?.message)
    shared.watchdog.message = `The project's .crew/settings.json says: ${shared.watchdog.message}`;
  const watchdog = { ...DEFAULT_SETTINGS.watchdog, ...shared.watchdog, ...own.watchdog };
  return { ...DEFAULT_SETTINGS, ...shared, ...own, watchdog };
}

/** Changes one personal setting, keeping the file's comments. A change that would break the file is refused. */
export function changeSetting({ personal }: SettingsFiles, path: string[], value: unknown): void {
  const before = readText(personal);
  check(personal, before, personalSettings);
  const formattingOptions = { insertSpaces: true, tabSize: 2, insertFinalNewline: true };
  const after = applyEdits(before, modify(before, path, value, { formattingOptions }));
  try {
    validate(personalSettings, parseLooseJson(after));
  } catch (error) {
    throw new CrewError(`Not changed: ${messageOf(error)}`);
  }
  mkdirSync(dirname(personal), { recursive: true, mode: 0o700 });
  saveFile(personal, after);
}

function readText(path: string): string {
  return decodeText(readBounded(path, LIMITS.textFileBytes) ?? new Uint8Array());
}

function check(path: string, text: string, schema: ZodMiniType): Partial<Settings> {
  try {
    return validate(schema, parseLooseJson(text) ?? {}) as Partial<Settings>;
  } catch (error) {
    const problem = sentence(messageOf(error));
    throw new CrewError(`Cannot use the settings in ${path}: ${problem} Mend the file or remove it.`);
  }
}
