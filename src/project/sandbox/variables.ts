// The variables that send a sandbox's tools to its caches, its proxy and its certificates.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../protocol/wire.ts';
import { INSIDE } from './inside.ts';

/** By variable, its folder among crew's package caches. */
const CACHES = {
  XDG_CACHE_HOME: 'cache',
  XDG_STATE_HOME: 'state',
  npm_config_cache: 'npm',
  pnpm_config_store_dir: 'pnpm',
  PNPM_HOME: 'pnpm-home',
  UV_TOOL_DIR: 'uv-tools',
  YARN_GLOBAL_FOLDER: 'yarn',
  BUN_INSTALL_CACHE_DIR: 'bun',
  CARGO_HOME: 'cargo',
  GOPATH: 'go',
  GOMODCACHE: 'go/pkg/mod',
  GOCACHE: 'go-build',
  GRADLE_USER_HOME: 'gradle',
  MAVEN_USER_HOME: 'maven',
  GEM_HOME: 'gems',
  GEM_SPEC_CACHE: 'gem-specs',
  BUNDLE_USER_CACHE: 'bundle',
};
/** These would send a tool back to a folder of the person's, which it cannot write. */
const OTHER_CACHES =
  'NPM_CONFIG_CACHE YARN_CACHE_FOLDER COREPACK_HOME PIP_CACHE_DIR UV_CACHE_DIR POETRY_CACHE_DIR PRE_COMMIT_HOME RUSTC_WRAPPER XDG_RUNTIME_DIR';
const PROXIES = 'HTTP_PROXY HTTPS_PROXY http_proxy https_proxy YARN_HTTP_PROXY YARN_HTTPS_PROXY';
const OTHER_PROXIES = 'ALL_PROXY all_proxy npm_config_proxy npm_config_https_proxy NPM_CONFIG_CAFILE';
export const CERTIFICATE_VARIABLES =
  'NODE_EXTRA_CA_CERTS SSL_CERT_FILE CURL_CA_BUNDLE REQUESTS_CA_BUNDLE PIP_CERT CARGO_HTTP_CAINFO GIT_SSL_CAINFO npm_config_cafile'.split(
    ' ',
  );
/** Tools look for the browsers that they have downloaded under XDG_CACHE_HOME. */
const BROWSERS = { PLAYWRIGHT_BROWSERS_PATH: 'ms-playwright', CYPRESS_CACHE_FOLDER: 'Cypress' };

export interface Variables {
  unset: string[];
  set: Record<string, string>;
  /** Put before the value that a command's environment has, which may hold a secret and so is not written down. */
  prefixed: Record<string, string>;
}

export function variablesFor(env: Environment, home: string, caches: string): Variables {
  const each = (names: string[], value: string) => Object.fromEntries(names.map((name) => [name, value]));
  const javaProxy = ['http', 'https'].map(
    (kind) => `-D${kind}.proxyHost=127.0.0.1 -D${kind}.proxyPort=${INSIDE.proxyPort} `,
  );
  const browsers = Object.entries(BROWSERS).map(
    ([name, dir]) => [name, env[name] ?? join(home, '.cache', dir)] as const,
  );
  const modules = join(home, 'go/pkg/mod/cache/download');
  return {
    unset: `${OTHER_CACHES} ${OTHER_PROXIES}`.split(' '),
    set: {
      ...Object.fromEntries(Object.entries(CACHES).map(([name, dir]) => [name, join(caches, dir)])),
      ...Object.fromEntries(browsers.filter(([, path]) => existsSync(path))),
      ...each(PROXIES.split(' '), `http://127.0.0.1:${INSIDE.proxyPort}`),
      ...each(['NO_PROXY', 'no_proxy'], 'localhost,127.0.0.1,::1,0.0.0.0,.localhost'),
      ...each(CERTIFICATE_VARIABLES, INSIDE.certificates),
      ...each(['TMPDIR', 'TMP', 'TEMP'], '/tmp'),
      ...each(['SKIP_INSTALL_SIMPLE_GIT_HOOKS', 'HUSKY_SKIP_INSTALL'], '1'),
      ...(existsSync(modules) && !env.GOPROXY && { GOPROXY: `file://${modules},https://proxy.golang.org` }),
      GIT_CONFIG_GLOBAL: INSIDE.gitConfig,
      GEM_PATH: `${[env.GEM_HOME, env.GEM_PATH].filter(Boolean).join(':')}:`,
      npm_config_update_notifier: 'false',
    },
    prefixed: {
      // A sandbox has one user, so root cannot give files to another as tar would.
      ...(process.getuid!() === 0 && { TAR_OPTIONS: '--no-same-owner ' }),
      GRADLE_OPTS: javaProxy.join(''),
      MAVEN_OPTS: `${javaProxy.join('')}-Daether.connector.http.useSystemProperties=true -Dmaven.repo.local=${join(caches, 'maven/repository')} -Dmaven.repo.local.tail=${join(home, '.m2/repository')} `,
    },
  };
}
