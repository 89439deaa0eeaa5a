// Finds the secrets in an environment and its files, and masks them in output.
import { existsSync } from 'node:fs';
import { parseEnv } from 'node:util';
import type { Environment } from '../protocol/wire.ts';
import { attempt } from './attempt.ts';
import { readText } from './files.ts';
import { endsOfSecret } from './secret-ends.ts';

const MASK = '***';
const ENV_FILE = /(^|\/)(\.env(rc|\.[^/]*)?|[^/]+\.env|\.dev\.vars)$/i;
const SAMPLE = /\.(example|sample|template|dist)$/i;
/** A tool's settings, in which a token may stand among much else. */
const TOOL_FILE =
  /(^|\/)(\.(npm|yarn|pypi|net)rc(\.yml)?|(\.git-)?credentials(\.\w+)?|auth\.(json|toml)|secrets?\.(json|toml|ya?ml)|pip\.conf|gradle\.properties)$/i;
/** A name and the word after it, in any of the usual formats. */
const SETTING = /([\w-]+)(?=(?:["']?[ \t]*[=:]|(?<=password)[ \t])[ \t]*["']?([^\s"',]+))/g;
/** A shell reads on past a `#` inside a word, where `parseEnv` sees a comment. */
const SHELL_ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?(\w+)=([^\s"'#]*#\S*)/gm;

const SECRET_NAME =
  /TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|(^|_)(KEYS?|PASS|PW|PAT|AUTH|AUTHORIZATION|DSN|COOKIE|SALT|WEBHOOK)(_|$)|_PWD$/i;
/** In a URL, a connection string or a query. */
const PASSWORDS =
  /(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)|(?<=:\/\/)[^\s/:@]{16,}(?=@)|(?<=\b(password|pwd|token|secret|\w*key)=)[^\s;&]+/gi;
/** Masking these would garble the output, and hide nothing. */
const ORDINARY =
  /^(true|false|null|none|test(ing)?|development|production|staging|local(host)?|debug|info|\d{1,5}|127\.0\.0\.1|0\.0\.0\.0)$/i;
const MIN_LENGTH = { secret: 4, other: 6 };

export const isEnvFile = (path: string): boolean => ENV_FILE.test(path) && !SAMPLE.test(path);

export const mayHoldSecrets = (path: string): boolean =>
  isEnvFile(path) || (TOOL_FILE.test(path) && !/(^|\/)(node_modules|site-packages)\//.test(path));

/** The values that no output may show: all of those in `.env` files, and elsewhere those whose names look secret. */
export function secretsIn(env: Environment, files: string[]): string[] {
  const textsOf = (paths: string[]) => paths.map((path) => attempt(() => readText(path)) ?? '');
  const pairsIn = (text: string, pattern: RegExp) =>
    [...text.matchAll(pattern)].map(([, name, value]): [string, string] => [name!, value!]);
  const fromFiles = textsOf(files.filter(isEnvFile)).flatMap((text) => [
    ...Object.entries(parseEnv(text) as Environment),
    ...pairsIn(text, SHELL_ASSIGNMENT),
  ]);
  const toolTexts = textsOf(files.filter((path) => !isEnvFile(path)));
  const fromTools = toolTexts.flatMap((text) => pairsIn(text, SETTING));
  const isSecret = ([name, value = '']: [string, string | undefined]) =>
    SECRET_NAME.test(name) && !(value.startsWith('/') && existsSync(value));
  const all = [...Object.entries(env), ...fromFiles, ...fromTools];
  const values = [
    ...all.filter(isSecret).map(([, value = '']) => value),
    ...[...all.map(([, value = '']) => value), ...toolTexts].flatMap((text) => text.match(PASSWORDS) ?? []),
    ...fromFiles.flatMap(([, value = '']) => (value.length >= MIN_LENGTH.other ? value : [])),
  ];
  return [
    ...new Set(values.filter((value) => value.length >= MIN_LENGTH.secret && !ORDINARY.test(value)).flatMap(spellings)),
  ];
}

/** Where two secrets overlap, all of both is masked. Line ends do not count, since `base64` wraps what it prints. */
export function maskSecrets(text: string, secrets: string[]): string {
  const hidden = new Uint8Array(text.length);
  const joined = text.replaceAll('\n', '');
  const places = text.split('').flatMap((unit, at) => (unit === '\n' ? [] : at));
  for (const secret of secrets.map((each) => each.replaceAll('\n', '')).filter(Boolean))
    for (let at = joined.indexOf(secret); at >= 0; at = joined.indexOf(secret, at + 1))
      hidden.fill(1, places[at], places[at + secret.length - 1]! + 1);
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
    ...[...lines, ...insideBase64(value)].filter((part) => part.length >= MIN_LENGTH.other),
  ];
}

/** Base64 takes three bytes at a time, so a value inside a longer text has three forms. Their edges depend on that text. */
function insideBase64(value: string): string[] {
  return [0, 1, 2].flatMap((offset) => {
    const bytes = Buffer.from(' '.repeat(offset) + value);
    const [start, end] = [Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3)];
    return [bytes.toString('base64').slice(start, end), bytes.toString('base64url').slice(start, end)];
  });
}
