import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { join as joinWords, quote } from 'shlex';
import { findExecutable } from '../base/executables.ts';
import { replaceFile } from '../base/files.ts';
import type { Project } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import { type Environment, HOW_TO_UPGRADE } from '../protocol/wire.ts';
import { relayScript } from './tools/relay.ts';

const HOOK_BUNDLE = 'event-hook.cjs';
/** The server's Node, since a project may select an older one. If an upgrade removed it, the Node on PATH runs. */
const CHOOSE_NODE = `node=${quote(process.execPath)}; [ -x "$node" ] || node=node`;

/** How members run crew, whether or not it is installed on their PATH. */
export class CrewCommand {
  readonly #binDir: string;
  /** Read at the start, so that members' hooks are always of this server's version. */
  readonly #hookBundle: Buffer;

  constructor(
    private readonly script: string,
    private readonly project: Project,
  ) {
    this.#binDir = join(project.stateDir, 'bin');
    this.#hookBundle = readFileSync(this.bundled(HOOK_BUNDLE));
  }

  /** Writes the script that runs crew, and returns the words that run that. */
  install(): string[] {
    const file = join(this.#binDir, 'crew');
    mkdirSync(this.#binDir, { recursive: true });
    const text = `#!/bin/sh\n${CHOOSE_NODE}\nexec "$node" ${quote(this.script)} "$@"\n`;
    replaceFile(file, text, { mode: 0o755 });
    return ['/bin/sh', file];
  }

  /** Writes the script for a member's hooks, with the token in it, since a client may hide variables from hooks. */
  installHook(dir: string, token: string) {
    const [hookFile, bundle] = [join(dir, 'hook'), join(dir, HOOK_BUNDLE)];
    const text = `export CREW_ROOT=${quote(this.project.root)} CREW_TOKEN=${quote(token)}
${CHOOSE_NODE}
"$node" ${quote(bundle)} && exit
echo ${quote(`crew's hook failed, so crew cannot check tool calls. If that lasts, the person must run crew restart.`)} >&2
exit 1
`;
    replaceFile(bundle, this.#hookBundle);
    replaceFile(hookFile, text, { mode: 0o600 });
    const hookCommand = joinWords(['/bin/sh', hookFile]);
    // Only exit code 2 refuses a tool call. After any other failure, a client allows the call.
    return { hookFile, hookCommand, guardCommand: `${hookCommand} || exit 2` };
  }

  /** Writes the script that a member's client starts as crew's MCP server, and returns the words that run that. */
  installRelay(dir: string, token: string): string[] {
    const file = join(dir, 'tools');
    replaceFile(file, relayScript(this.project, token, this.install()), { mode: 0o600 });
    return ['/bin/sh', file];
  }

  /** The Node that runs crew with this environment. Throws when an upgrade has left none, or has removed crew. */
  requireNode(env: Environment): string {
    const node = existsSync(process.execPath) ? process.execPath : findExecutable('node', env, this.project.root);
    if (node && existsSync(this.script)) return node;
    throw new CrewError(`crew or its Node was removed while this server ran. ${HOW_TO_UPGRADE}`, 'unreachable');
  }

  readonly bundled = (name: string): string => join(dirname(this.script), name);

  /** The PATH of `env`, with this server's `crew` in front unless that PATH already finds it. */
  pathFor(env: Environment, cwd: string): string {
    const found = findExecutable('crew', env, cwd);
    if (env.PATH && found && realpathSync(found) === this.script) return env.PATH;
    this.install();
    const rest = (env.PATH ?? '/usr/bin:/bin').split(delimiter).filter((dir) => dir !== this.#binDir);
    return [this.#binDir, ...rest].join(delimiter);
  }
}
