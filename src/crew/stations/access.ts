// Checks the address and the credentials that the person gives for a NATS server.
import { isIPv4 } from 'node:net';
import { resolve } from 'node:path';
import * as z from 'zod/mini';
import { readText } from '../../base/files.ts';
import { CrewError } from '../../protocol/errors.ts';

const login = z.strictObject({ user: z.string(), password: z.string() });

/** How to reach a NATS server. */
export const accessSchema = z.object({
  url: z.string(),
  login: z.optional(login),
  /** The text of a NATS .creds file. */
  creds: z.optional(z.string()),
  ca: z.optional(z.string()),
});
export type Access = z.infer<typeof accessSchema>;

/** No error repeats the URL or the credentials, since either may hold a password. */
export function readAccess(given: { url: string; creds?: string; ca?: string }, cwd: string): Access {
  const url = URL.canParse(given.url) ? new URL(given.url) : undefined;
  if (url?.username || url?.password)
    throw new CrewError('A password in the URL shows in the list of processes. Put it in a file, and give --creds.');
  if (!url?.hostname || !['nats:', 'tls:'].includes(url.protocol))
    throw new CrewError('Write the server as tls://HOST:PORT, or as nats://127.0.0.1:PORT on this machine.');
  if (!isLoopback(url.hostname) && (url.protocol !== 'tls:' || !given.creds))
    throw new CrewError(`${url.hostname} is not loopback, so it needs both a tls:// address and --creds.`);
  return {
    url: `${url.protocol}//${url.host}`,
    ...(given.creds && readCredentials(resolve(cwd, given.creds))),
    ca: given.ca && requireText(resolve(cwd, given.ca)),
  };
}

function isLoopback(host: string): boolean {
  return ['localhost', '[::1]'].includes(host) || (isIPv4(host) && host.startsWith('127.'));
}

function readCredentials(path: string): Pick<Access, 'login' | 'creds'> {
  const text = requireText(path);
  if (text.includes('BEGIN NATS USER JWT')) return { creds: text };
  try {
    return { login: login.parse(JSON.parse(text)) };
  } catch {
    throw new CrewError(`${path} is neither a NATS .creds file nor {"user": "…", "password": "…"}.`);
  }
}

function requireText(path: string): string {
  const text = readText(path);
  if (text === undefined) throw new CrewError(`There is no file ${path}.`);
  return text;
}
