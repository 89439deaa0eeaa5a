// What the person lets commands reach beyond the sandbox's usual policy.
import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { extname, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Access } from '../config/shape.ts';

export const NO_ACCESS: Access = { hosts: [], ports: [], sockets: [], folders: [], readOnly: [], variables: [] };

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[?::1\]?|0\.0\.0\.0)$/i;
const HOST = /^(\*\.)?[a-z\d]([a-z\d.-]*[a-z\d])?(:\d{1,5})?$/i;
const READ = 'read:';

export const isLoopback = (host: string): boolean => LOOPBACK.test(host);

/** Each entry as `crew allow` takes it, such as `example.com`, `localhost:5432` or `read:~/data`. */
export function entriesOf({ hosts, ports, sockets, folders, readOnly, variables }: Access): string[] {
  return [
    ...hosts,
    ...ports.map((port) => `localhost:${port}`),
    ...sockets,
    ...folders,
    ...readOnly.map((path) => READ + path),
    ...variables.map((name) => `env:${name}`),
  ];
}

/** The key of the `sandbox` setting that an entry belongs under, and its value there. */
export function parseEntry(given: string): [key: keyof Access, value: string | number] {
  const entry = given
    .trim()
    .replace(/^[a-z]+:\/\/(?:[^/]*@)?([^/]+).*/i, '$1')
    .trim();
  const [, host = '', port] = /^(?:(.+):)?(\d{1,5})$/.exec(entry) ?? [];
  const isPort = Number(port) > 0 && Number(port) < 65_536;
  if (isPort && (!host || isLoopback(host))) return ['ports', Number(port)];
  if (/^env:[A-Za-z_]\w*$/.test(entry)) return ['variables', entry.slice('env:'.length)];
  if (/^read:[~./]/.test(entry)) return ['readOnly', entry.slice(READ.length)];
  if (/^[~./]/.test(entry)) return [attempt(() => statSync(entry).isSocket()) ? 'sockets' : 'folders', entry];
  if (HOST.test(entry) && (!port || isPort) && !isLoopback(entry.split(':')[0]!)) return ['hosts', entry.toLowerCase()];
  throw new CrewError(
    `"${oneLine(given, 80)}" is not something to allow. Write HOST, localhost:PORT, /PATH, read:/PATH or env:NAME.`,
  );
}

export function withEntries(access: Access, entries: string[]): Access {
  const add = (lists: Access, [key, value]: ReturnType<typeof parseEntry>) => ({
    ...lists,
    [key]: [...new Set([...lists[key], value])],
  });
  return entries.map(parseEntry).reduce(add, access);
}

/** The part of `access` whose entries pass the test. */
export function accessWhere(access: Access, isKept: (entry: string) => boolean): Access {
  const keep = (key: string, values: unknown[]) =>
    values.filter((value) => isKept(entriesOf({ ...NO_ACCESS, [key]: [value] })[0]!));
  return { ...NO_ACCESS, ...Object.fromEntries(Object.entries(access).map(([key, all]) => [key, keep(key, all)])) };
}

/** A path of the setting may begin with `~`, or start from the main checkout. */
export function placeOf(path: string, root: string, home = homedir()): string {
  return resolve(
    root,
    path.replace(/^~(?=\/|$)/, () => home),
  );
}

/** Such a path is made if it is allowed and does not exist yet, since only what exists can be mounted. */
export const isNamedLikeFolder = (path: string): boolean => path.endsWith('/') || !extname(path);

export function allowsHost({ hosts }: Pick<Access, 'hosts'>, host: string, port: number): boolean {
  return hosts.some((entry) => {
    const [name = '', only = port] = entry.toLowerCase().split(':');
    return Number(only) === port && (name.startsWith('*.') ? host.endsWith(name.slice(1)) : host === name);
  });
}
