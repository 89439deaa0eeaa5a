// Works out from a command's output what the sandbox has kept from it. Only the proxy knows that for certain.
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { readProc } from '../../base/process-identity.ts';
import type { Environment } from '../../protocol/wire.ts';
import { checkoutsOf } from '../checkouts.ts';
import type { Project } from '../project.ts';
import { entriesOf, isLoopback } from './access.ts';
import { loginPlaces, loginVariables } from './logins.ts';
import type { Sandbox } from './spec.ts';

const MAX_ENTRIES = 5;
const CANNOT_CONNECT = /refused|could(n't| not) connect|can(not|'t) connect|failed to connect|unable to connect/i;
const CANNOT_RESOLVE =
  /(?:EAI_AGAIN|ENOTFOUND|resolve host:?|translate host name|lookup|UnknownHostException:) +["']?([a-z][\w-]*(?:\.[\w-]+)+)/gi;
const CANNOT_WRITE = /EROFS|read-only file system/i;
const GIT_CANNOT_WRITE = /unable to (unlink old|unlink|create file) .*(Read-only file system|resource busy)/;
const CANNOT_FIND = /ENOENT|no such file|not found|cannot find|does not exist/i;
const PATH = /(?<![\w.:/])\/[\w@.+~/-]+/g;

export interface Refusal {
  /** What `crew allow` could grant. */
  entries: string[];
  /** A write was refused that the person would not be asked for, such as one in another checkout. */
  isReadOnly: boolean;
  /** git could not check out another version of a guarded file. */
  isByGit: boolean;
}

export function refusalIn(
  output: string,
  sandbox: Sandbox,
  project: Project,
  env: Environment,
  byProxy: string[],
): Refusal {
  const home = env.HOME ?? '/';
  const linesWith = (pattern: RegExp) => output.split('\n').filter((line) => pattern.test(line));
  const kept = [...loginPlaces(env, home), project.stateDir, dirname(project.stateDir)];
  const checkouts = checkoutsOf(project).map(({ dir }) => dir);
  const pathsIn = (pattern: RegExp) =>
    linesWith(pattern)
      .flatMap((line) => line.match(PATH) ?? [])
      .map((path) => resolveLinks(path.replace(/\.+$/, '')))
      .filter((path) => ![...kept, ...checkouts].some((place) => isWithin(path, place)));
  const isHidden = (path: string) => existsSync(path) && !existsSync(join(`/proc/${sandbox.pid}/root`, path));
  const isTooWide = (path: string) => [home, '/tmp', '/usr', ...checkouts].some((place) => isWithin(place, path));

  const outside = listeningPorts('self');
  const ports = linesWith(CANNOT_CONNECT).flatMap((line) => line.match(/\b\d{2,5}\b/g) ?? []);
  const hidden = pathsIn(new RegExp(`${CANNOT_FIND.source}|${CANNOT_CONNECT.source}`, 'i')).filter(isHidden);
  const folders = pathsIn(CANNOT_WRITE).filter((path) => !/^\/(usr|s?bin|etc|proc|sys)\//.test(path));
  const folderFor = (path: string) => (/.\.\w+$/.test(path) && !isTooWide(dirname(path)) ? dirname(path) : path);
  const entries = [
    ...byProxy,
    ...[...output.matchAll(CANNOT_RESOLVE)].map(([, host]) => host!).filter((host) => !isLoopback(host)),
    ...ports.filter((port) => outside.includes(Number(port))).map((port) => `localhost:${port}`),
    ...hidden.filter((path) => !isTooWide(path)).map((path) => (isSocket(path) ? path : `read:${path}`)),
    ...folders.map(folderFor).filter((path) => !isTooWide(path)),
    ...loginVariables(env, home).flatMap((name) =>
      /_(TOKEN|KEY)/.test(name) && output.includes(name) ? `env:${name}` : [],
    ),
  ];
  const allowed = entriesOf(sandbox.network.access);
  return {
    entries: [...new Set(entries)].filter((entry) => !allowed.includes(entry)).slice(0, MAX_ENTRIES),
    isReadOnly: CANNOT_WRITE.test(output),
    isByGit: GIT_CANNOT_WRITE.test(output),
  };
}

/** For an agent. Empty when nothing was refused. */
export function describeRefusal({ entries, isReadOnly, isByGit }: Refusal): string {
  if (isByGit)
    return "crew's sandbox keeps git from changing the settings of crew or a client here. Undo that step and stay on your own commits: crew merges the base in when a task needs that.";
  if (entries.length > 0)
    return `crew's sandbox refused ${entries.join(', ')}. If the work needs that, ask the person: crew allow ${entries.join(' ')} --why REASON`;
  return isReadOnly
    ? "crew's sandbox refused a write. Commands may change only this folder, /tmp and their own branch, and no settings of git, crew or a client. If the work needs another folder, ask the person: crew allow PATH --why REASON"
    : '';
}

/** The TCP ports that are open in a process's network namespace. */
export function listeningPorts(pid: number | 'self'): number[] {
  const table = readProc(pid, 'net/tcp') + readProc(pid, 'net/tcp6');
  return [...new Set(table.match(/(?<=:)[\dA-F]{4}(?= \S+ 0A )/g) ?? [])].map((port) => Number.parseInt(port, 16));
}

const isSocket = (path: string) => attempt(() => statSync(path).isSocket());
