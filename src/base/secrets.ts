import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Environment } from '../protocol/wire.ts';
import { attempt } from './attempt.ts';
import { readText } from './files.ts';
import { endsOfSecret } from './secret-ends.ts';

const MASK = '***';
export const ENV_FILE = /(^|\/)(\.env(rc|\.[^/]*)?|[^/]+\.env|\.dev\.vars)$/i;

const SECRET_NAME =
  /TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|(^|_)(KEYS?|PASS|PW|PAT|AUTH|AUTHORIZATION|DSN|COOKIE|SALT|WEBHOOK)(_|$)|_PWD$/i;
/** In a URL, a connection string or a query. */
const PASSWORDS =
  /(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)|(?<=:\/\/)[^\s/:@]{16,}(?=@)|(?<=\b(password|pwd|token|secret|\w*key)=)[^\s;&]+/gi;
/** Masking these would garble the output, and hide nothing. */
const ORDINARY =
  /^(true|false|null|none|test(ing)?|development|production|staging|local(host)?|debug|info|\d{1,5}|127\.0\.0\.1|0\.0\.0\.0)$/i;
const MIN_LENGTH = { secret: 4, other: 6 };

/** The values that no output may show: those of variables that look secret, and all of those in these `.env` files. */
export function secretsIn(env: Environment, envFiles: string[]): string[] {
  const fromFiles = envFiles.flatMap((path) =>
    Object.entries(parseEnv(attempt(() => readText(path)) ?? '') as Environment),
  );
  const isSecret = ([name, value = '']: [string, string | undefined]) =>
    SECRET_NAME.test(name) && !(value.startsWith('/') && existsSync(value));
  const all = [...Object.entries(env), ...fromFiles];
  const values = [
    ...all.filter(isSecret).map(([, value = '']) => value),
    ...all.flatMap(([, value = '']) => value.match(PASSWORDS) ?? []),
    ...fromFiles.flatMap(([, value = '']) => (value.length >= MIN_LENGTH.other ? value : [])),
  ];
  return [
    ...new Set(values.filter((value) => value.length >= MIN_LENGTH.secret && !ORDINARY.test(value)).flatMap(spellings)),
  ];
}

/** Where two secrets overlap, all of both is masked. */
export function maskSecrets(text: string, secrets: string[]): string {
  const hidden = new Uint8Array(text.length);
  for (const secret of secrets)
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + 1))
      hidden.fill(1, at, at + secret.length);
  for (const [from, to] of secrets.flatMap((secret) => endsOfSecret(text, secret)))
    if (!ORDINARY.test(text.slice(from, to))) hidden.fill(1, from, to);
  return text
    .split('')
    .map((unit, at) => (hidden[at] ? (hidden[at - 1] ? '' : MASK) : unit))
    .join('');
}

/** As programs print a value: in JSON, in a URL, as Base64, and line by line with an indent. */
function spellings(value: string): string[] {
  const lines = value.split(/\r?\n/).map((line) => line.trim());
  return [
    value,
    JSON.stringify(value).slice(1, -1),
    attempt(() => encodeURIComponent(value)) ?? value,
    attempt(() => decodeURIComponent(value)) ?? value,
    Buffer.from(value).toString('base64').replace(/=+$/, ''),
    ...lines.filter((line) => line.length >= MIN_LENGTH.other),
  ];
}
