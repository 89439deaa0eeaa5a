import { existsSync, mkdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { execa } from 'execa';
import { join as joinWords } from 'shlex';
import writeFileAtomic from 'write-file-atomic';
import { findExecutable } from '../core/executables.ts';
import type { Project } from '../core/project.ts';
import { CrewError } from '../protocol/errors.ts';
import { type Environment, HOW_TO_UPGRADE } from '../protocol/wire.ts';

/** How members run crew, whether or not it is installed on their PATH. */
export class CrewCommand {
  readonly #script: string;
  readonly #root: string;
  readonly #binDir: string;

  constructor(script: string, { stateDir, root }: Project) {
    this.#root = root;
    this.#script = script;
    this.#binDir = join(stateDir, 'bin');
  }

  /** It names the server's Node, since a project may select an older one. */
  get words(): string[] {
    return [process.execPath, this.#script];
  }

  readonly bundled = (name: string): string => join(dirname(this.#script), name);

  /** Runs a command in a process of its own. Returns what it prints, and throws what it complains of. */
  async run(args: string[], env: Environment): Promise<string> {
    if (!this.words.every((path) => existsSync(path)))
      throw new CrewError(`crew or its Node was removed while this server ran. ${HOW_TO_UPGRADE}`, 'unreachable');
    const options = { cwd: this.#root, env, extendEnv: false, reject: false, stdin: 'ignore' } as const;
    // execa would decode piece by piece. For a diff of megabytes, joining and collecting those pieces stalls every pane.
    const child = execa(process.execPath, [this.#script, ...args], { ...options, buffer: { stdout: false } });
    const [{ exitCode, stderr }, chunks] = await Promise.all([child, child.stdout.toArray()]);
    const stdout = Buffer.concat(chunks)
      .toString()
      .replace(/\r?\n$/, '');
    if (exitCode !== 0)
      throw new CrewError(stderr.replace(/^crew: /, '') || stdout || `crew ${args[0]} was interrupted.`, 'failed');
    return stdout;
  }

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
