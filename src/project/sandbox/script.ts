// Writes the scripts that run a command in a sandbox. They are bash, since Node's start would triple the wait.
import { join as joinWords, quote } from 'shlex';
import { replaceFile } from '../../base/files.ts';
import { LOGIN_VARIABLES, loginVariables } from './logins.ts';
import body from './run.bash';
import { runScript, type SandboxSpec } from './spec.ts';
import { variablesFor } from './variables.ts';
import type { View } from './view.ts';

export function writeRunScript(spec: SandboxSpec, pid: number, { git, absentSettings }: View): void {
  const { box, programs, env, home, caches, access, isThrowaway } = spec;
  // Another user loses its capabilities by starting a program. root has to give them up.
  const powerless = process.getuid!() === 0 ? ['--bounding-set=-all', '--inh-caps=-all'] : [];
  const enter = [programs.nsenter, '-t', String(pid), '-U', '-m', '-n', '-p', '-i', '--preserve-credentials'];
  const { unset, set, prefixed } = variablesFor(env, home, caches);
  const logins = loginVariables(env, home).filter((name) => !access.variables.includes(name));
  // A project's .npmrc may name a token's variable, which must then be set. The proxy puts the real token in.
  const standIns = logins.filter((name) => /NPM|NODE_AUTH/.test(name)).map((name) => `${name}=hidden`);
  const variables: Record<string, string | string[]> = {
    sandbox: [...enter, programs.setpriv, '--no-new-privs', ...powerless, programs.env],
    unset: [...unset, ...logins].flatMap((name) => ['-u', name]),
    set: [...Object.entries(set).map((pair) => pair.join('=')), ...standIns, `CREW_SANDBOX=${spec.project.stateDir}`],
    logins: LOGIN_VARIABLES,
    allowed: ` ${access.variables.join(' ')} `,
    settings: absentSettings,
    is_throwaway: isThrowaway ? 'yes' : '',
    box,
    git: programs.git,
    setsid: programs.setsid,
    flock: programs.flock,
    checkout: spec.dir,
    main_checkout: spec.project.root,
    common: git?.commonDir ?? '',
    git_dir: git?.gitDir ?? '',
    stand_in: git?.standIn ?? '',
    ref: git?.ref ?? '',
  };
  const lines = [
    // -p keeps bash from running what the environment names.
    `#!${programs.bash} -p`,
    ...Object.entries(variables).map(
      ([name, value]) => `${name}=${Array.isArray(value) ? `(${joinWords(value)})` : quote(value)}`,
    ),
    ...Object.entries(prefixed).map(([name, value]) => `set+=(${quote(`${name}=${value}`)}"$${name}")`),
  ];
  replaceFile(runScript(box), `${lines.join('\n')}\n${body}`, { mode: 0o700 });
}
