// Finds the machine's tools. Many are installed in the home, of which a sandbox shows nothing else.
import { readdirSync, readlinkSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import type { Environment } from '../../protocol/wire.ts';

/** What tools load from the home, although it is not on PATH. */
const IN_HOME = [
  '.rustup .nvm .asdf .pyenv .rbenv .rvm .sdkman .volta .jdks .nix-profile .tool-versions .local/lib go/pkg/mod sdk',
  '.local/share/uv .local/share/mise .local/share/fnm .local/share/pipx .local/share/gem .local/share/virtualenvs',
  '.config/mise .config/pip .config/uv .config/go .config/pypoetry/config.toml .config/git/ignore',
  '.config/git/attributes .pip .m2/repository .m2/settings.xml .m2/toolchains.xml .gemrc',
  '.cache/ms-playwright .cache/Cypress .cache/puppeteer',
].flatMap((line) => line.split(' '));
/** Variables that name tools, libraries or certificates. */
const NAMES_TOOLS =
  /^((NODE_|PYTHON|CLASS|GEM_|LD_LIBRARY_|PKG_CONFIG_|C|LIBRARY_|PLAYWRIGHT_BROWSERS_)PATH|(RUBY|PERL5?)LIB|(JAVA|GEM|RUSTUP|ANDROID|M2|VOLTA)_HOME|(GO|PYENV_|RBENV_|DOTNET_)ROOT|VIRTUAL_ENV|CONDA_PREFIX|NVM_DIR|(ASDF|MISE)_DATA_DIR|PIP_CONFIG_FILE|UV_CONFIG_FILE)$/;
const SYSTEM = /^(\/usr)?\/s?bin\/?$/;
/** In the home, each of these holds the folders of many programs. */
const SHARED_FOLDER = /^(\.local\/share|\.local\/state|\.local|\.config|\.cache)(\/|$)/;
const MAX_LINKS = 10;

/** `isTooWide` tells the folders that hold more than a tool, such as the home or one with a login. */
export function toolPlaces(env: Environment, home: string, isTooWide: (path: string) => boolean): string[] {
  const pathsIn = (value = '') => value.split(delimiter).filter(isAbsolute);
  const dirs = pathsIn(env.PATH).filter((dir) => !SYSTEM.test(dir));
  const programs = [env.SHELL ?? '', process.execPath, ...dirs.flatMap(linksIn)].filter(isAbsolute).flatMap(hopsOf);
  const widest = (path: string, ...more: string[]) =>
    [...installsAround(path, home), path, ...more].find((each) => !isTooWide(each)) ?? [];
  return [
    ...dirs.flatMap((dir) => [resolve(dir), resolveLinks(dir)]).flatMap((dir) => widest(dir)),
    ...programs.flatMap((file) => widest(dirname(file), file)),
    ...Object.entries(env).flatMap(([name, value]) => (NAMES_TOOLS.test(name) ? pathsIn(value) : [])),
    ...IN_HOME.map((name) => join(home, name)),
  ].filter((path) => !isTooWide(path));
}

/** The folders that may hold all of the tool that this folder is part of, the widest first. */
function installsAround(dir: string, home: string): string[] {
  const inHome = isWithin(dir, home) ? relative(home, dir) : '';
  const shared = SHARED_FOLDER.exec(inHome)?.[0] ?? '';
  const own = inHome.slice(shared.length).split('/')[0];
  return [
    ...(inHome.startsWith('.') ? [join(home, shared, own!)] : []),
    ...(/^.*?\/node_modules(?=\/|$)/.exec(dir) ?? []),
    ...(/^s?bin$/.test(basename(dir)) && !shared ? [dirname(dir)] : []),
  ];
}

function linksIn(dir: string): string[] {
  const entries = attempt(() => readdirSync(dir, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => (entry.isSymbolicLink() ? join(dir, entry.name) : []));
}

/** A path, each place that its links lead through, and its real name. */
function hopsOf(path: string): string[] {
  const hops = [path];
  while (hops.length < MAX_LINKS) {
    const target = attempt(() => readlinkSync(hops.at(-1)!));
    if (!target) break;
    hops.push(resolve(resolveLinks(dirname(hops.at(-1)!)), target));
  }
  return [...hops, resolveLinks(path)];
}
