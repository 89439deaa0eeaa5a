// Finds the person's Taiga address and login.
import { join } from 'node:path';
import * as z from 'zod/mini';
import { configHome } from '../../base/paths.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/wire.ts';
import { readJsonFile } from './json-file.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
const text = z.optional(z.string());
const PERSONAL = z.object({ url: text, token: text, username: text, password: text });

/** `url` is the API's root, with a final slash. */
export type Account = NonNullable<ReturnType<typeof findAccount>>;

export const accountFile = (env: Environment): string => join(configHome(env), 'taiga.json');

/** Reads the environment, or else the person's file. A secret in that file goes only to the address in that file. */
export function findAccount(env: Environment) {
  const personal = readJsonFile(accountFile(env), PERSONAL);
  const login = { token: env.TAIGA_TOKEN, username: env.TAIGA_USERNAME, password: env.TAIGA_PASSWORD };
  const { url, token, username, password } =
    login.token || login.password ? { ...login, url: env.TAIGA_URL || personal.url } : personal;
  if (!url || !(token || (username && password))) return undefined;
  // fetch would put an invalid header, and so the token, into its error message.
  if (token && !/^[!-~]+$/.test(token.trim()))
    throw new CrewError('The Taiga token holds a space or a character that no token has. Copy it again.');
  return { url: apiRoot(url), token: token?.trim(), username, password };
}

/** The address is never quoted, since it may hold a password. */
function apiRoot(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || url.username || url.password)
    throw new CrewError("Taiga's address must be a URL with no login in it, such as https://api.taiga.io.");
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && LOOPBACK.test(url.hostname)))
    throw new CrewError("Taiga's address must begin with https://. Plain http is only for this machine.");
  return new URL(`${url.origin}${url.pathname.replace(/(\/api(\/v1)?)?\/*$/, '')}/api/v1/`);
}
