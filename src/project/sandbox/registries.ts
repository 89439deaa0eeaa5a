// The package registries that a project's tools download from.
import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import { configHome } from '../../base/paths.ts';
import type { Environment } from '../../protocol/wire.ts';

export interface Registry {
  /** Such as `https://npm.example.com`. */
  origin: string;
  /** It takes uploads too, so the proxy must see each request. */
  isInspected: boolean;
  /** The person's npm logins for it, by the beginning of a path. Only the proxy knows them. */
  logins: [path: string, authorization: string][];
}

/** These hosts only serve files. Their registries take uploads at another address. */
const DOWNLOAD_ONLY = [
  'pypi.org files.pythonhosted.org index.crates.io static.crates.io proxy.golang.org sum.golang.org repo.yarnpkg.com',
  'repo.maven.apache.org repo1.maven.org plugins-artifacts.gradle.org services.gradle.org index.rubygems.org',
].flatMap((line) => line.split(' '));
const USUAL = ['registry.npmjs.org', 'registry.yarnpkg.com', 'rubygems.org'];

const IN_VARIABLES =
  /^(npm_config_(.*:)?registry|YARN_(NPM_)?REGISTRY(_SERVER)?|(BUN_CONFIG|COREPACK_NPM)_REGISTRY|(PIP|UV)_(EXTRA_|DEFAULT_)?INDEX(_URL)?|GOPROXY|CARGO_REGISTRIES_\w+_INDEX|BUNDLE_MIRROR_.*)$/i;
const NAMES_REGISTRY = /^(?!\s*[#;]).*(registry|index|GOPROXY|mirror)/i;
const ANY_URL = /https?:\/\/[^\s"',|<>]+/g;
/** By file: the parts of its text whose addresses are registries. */
const IN_FILES: [names: string[], part: RegExp][] = [
  [['.npmrc', '.yarnrc', '.yarnrc.yml', 'bunfig.toml', '.bunfig.toml', '.bundle/config'], lines(NAMES_REGISTRY)],
  [
    ['.cargo/config.toml', '.cargo/config', '.pip/pip.conf', 'pip/pip.conf', 'pip.conf', 'go/env'],
    lines(NAMES_REGISTRY),
  ],
  [['requirements.txt'], /^\s*(-i|--(extra-)?index-url)\b.*/gm],
  [
    ['pyproject.toml', 'uv.toml', 'uv/uv.toml', 'Pipfile'],
    /^\[\[[\w.]*(index|source)\]\][^[]*|^\s*[\w-]*index-url.*/gm,
  ],
  [['Gemfile'], /^\s*source\b.*/gm],
];
/** Java reads none of the variables that name certificates, so it cannot be shown the proxy's own. */
const FOR_JAVA: typeof IN_FILES = [[['.m2/settings.xml', 'pom.xml'], /<(mirror|repository)>[\s\S]*?<\/\1>/g]];
const NPM_LOGIN = /^\s*(\/\/[^\s=]*):(_authToken|_auth|_password|username)\s*=\s*["']?(.*?)["']?\s*$/gm;

function lines(pattern: RegExp): RegExp {
  return new RegExp(`${pattern.source}.*`, 'gim');
}

/** Only the main checkout's files count, since a worker can change its worktree's. */
export function registriesOf(root: string, home: string, env: Environment): Registry[] {
  const dirs = [root, home, dirname(configHome(env)), '/etc'];
  const inFiles = (table: typeof IN_FILES) =>
    table.flatMap(([names, part]) =>
      dirs.flatMap((dir) => names.flatMap((name) => textOf(join(dir, name)).match(part) ?? [])),
    );
  const originsIn = (texts: string[]) =>
    texts.flatMap((text) => text.match(ANY_URL) ?? []).flatMap((url) => attempt(() => new URL(url).origin) ?? []);
  const npmrc = [join(process.execPath, '../../etc/npmrc'), userNpmrc(env, home), join(root, '.npmrc')]
    .map(textOf)
    .join('\n');
  const variables = Object.entries(env).flatMap(([name, value = '']) => (IN_VARIABLES.test(name) ? value : []));
  const tunnelled = [...DOWNLOAD_ONLY.map((host) => `https://${host}`), ...originsIn(inFiles(FOR_JAVA))];
  const configured = originsIn([...variables, ...inFiles(IN_FILES), ...(npmrc.match(lines(NAMES_REGISTRY)) ?? [])]);
  const origins = new Set([...tunnelled, ...USUAL.map((host) => `https://${host}`), ...configured]);
  return [...origins].map((origin) => ({
    origin,
    isInspected: origin.startsWith('http:') || !tunnelled.includes(origin),
    logins: npmLogins(npmrc, origin, env),
  }));
}

export function userNpmrc(env: Environment, home: string): string {
  return env.npm_config_userconfig || env.NPM_CONFIG_USERCONFIG || join(home, '.npmrc');
}

/** A package manager's settings for a sandbox. */
export function withoutNpmLogins(path: string): string {
  return textOf(path).replace(/^.*(_auth|_password|npmAuth).*$/gim, '');
}

function npmLogins(npmrc: string, origin: string, env: Environment): Registry['logins'] {
  const start = origin.replace(/^https?:/, '');
  const byPath = new Map<string, Record<string, string>>();
  for (const [, place = '', key = '', value = ''] of npmrc.matchAll(NPM_LOGIN)) {
    if (!`${place}/`.startsWith(`${start}/`)) continue;
    const path = place.slice(start.length);
    byPath.set(path, { ...byPath.get(path), [key]: value.replace(/\$\{(\w+)\??\}/g, (_, name) => env[name] ?? '') });
  }
  return [...byPath].map(([path, { _authToken, _auth, username, _password = '' }]) => {
    const basic = _auth ?? Buffer.from(`${username}:${Buffer.from(_password, 'base64')}`).toString('base64');
    return [path, _authToken === undefined ? `Basic ${basic}` : `Bearer ${_authToken}`];
  });
}

const textOf = (path: string) => attempt(() => readText(path)) ?? '';
