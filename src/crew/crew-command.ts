import { mkdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { join as joinWords } from 'shlex';
import writeFileAtomic from 'write-file-atomic';
import { findExecutable } from '../core/executables.ts';
import type { Environment } from '../protocol/wire.ts';

/** How members run crew, whether or not it is installed on their PATH. */
export class CrewCommand {
  readonly #script: string;
  readonly #binDir: string;

  constructor(script: string, stateDir: string) {
    this.#script = script;
    this.#binDir = join(stateDir, 'bin');
  }

  /** It names the server's Node, since a project may select an older one. */
  get words(): string[] {
    return [process.execPath, this.#script];
  }

  readonly bundled = (name: string): string => join(dirname(this.#script), name);

  /** This PATH, with our own `crew` in front unless it finds that one already. */
  pathFor(env: Environment, cwd: string): string {
    const found = findExecutable('crew', env, cwd);
    if (env.PATH && found && realpathSync(found) === this.#script) return env.PATH;
    mkdirSync(this.#binDir, { recursive: true });
    const launcher = `#!/bin/sh\nexec ${joinWords(this.words)} "$@"\n`;
    writeFileAtomic.sync(join(this.#binDir, 'crew'), launcher, { mode: 0o755, fsync: false });
    const rest = (env.PATH ?? '/usr/bin:/bin').split(delimiter).filter((dir) => dir !== this.#binDir);
    return [this.#binDir, ...rest].join(delimiter);
  }
}
