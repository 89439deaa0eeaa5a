import { EventEmitter } from 'node:events';
import { watchFile } from '../base/watch-file.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { DEFAULT_SETTINGS, type Settings } from '../protocol/settings.ts';
import type { Project } from './project.ts';
import { changeSetting, readSettings, type SettingsFiles, settingsFiles } from './settings.ts';

/** The settings, reloaded when their files change. While a file is broken, the last good settings stay in force. */
export class LiveSettings extends EventEmitter<{ change: [] }> {
  readonly files: SettingsFiles;
  current: Settings = DEFAULT_SETTINGS;
  error: string | undefined;
  readonly #stops: (() => void)[];

  constructor(project: Project) {
    super();
    this.files = settingsFiles(project, process.env);
    this.#stops = Object.values(this.files).map((path) => watchFile(path, () => this.#reload()));
    this.#reload();
  }

  /** Throws while a file is broken, because a member must not start with outdated commands or permissions. */
  require(): Settings {
    this.#reload();
    if (this.error) throw new CrewError(this.error);
    return this.current;
  }

  change(path: string[], value: unknown): void {
    changeSetting(this.files, path, value);
    this.#reload();
  }

  dispose(): void {
    for (const stop of this.#stops) stop();
  }

  #reload(): void {
    try {
      this.current = readSettings(this.files);
      this.error = undefined;
    } catch (error) {
      this.error = messageOf(error);
    }
    this.emit('change');
  }
}
