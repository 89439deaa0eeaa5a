// Bundles src into dist: the command, its rarely used parts, the server, its worker threads and the clients' plugins.
import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { slicesOf } from './slices.js';
import { declareTools } from './tools.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minifySyntax: true,
  minifyWhitespace: true,
  loader: { '.md': 'text', '.bash': 'text' },
  metafile: true,
  legalComments: 'none',
  logLevel: 'warning',
  // jsonc-parser's main entry is a UMD file whose requires a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
};

// CommonJS, because starting Node's ES module loader is a fifth of a quick command's time.
const commonJs = (entry, name, shebang = '') => ({
  entryPoints: [entry],
  outfile: join(dist, name),
  format: 'cjs',
  define: { 'import.meta.url': 'importMeta.url' },
  // A getter, because making the URL would cost every command a millisecond.
  banner: {
    js: `${shebang}'use strict';const importMeta={get url(){return require('node:url').pathToFileURL(__filename).href}};`,
  },
});

const esModule = (entry, name) => ({
  entryPoints: [entry],
  outfile: join(dist, name),
  format: 'esm',
  banner: { js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);" },
});

const leanInk = {
  name: 'lean-ink',
  setup(plugin) {
    // Two modules take most of Ink's time, and src/ui/ink has a quicker one for each.
    const ours = (name) => ({ path: join(root, 'src/ui/ink', name) });
    plugin.onResolve({ filter: /^string-width$/ }, ({ importer }) =>
      importer.includes('node_modules') ? ours('string-width.ts') : undefined,
    );
    plugin.onResolve({ filter: /^\.\.?\// }, ({ path, resolveDir }) => {
      if (!resolveDir.includes('/node_modules/ink/')) return undefined;
      if (path === './output.js') return ours('output.ts');
      // Ink loads its developer tools only when asked to. The rest is left out unless a view uses it.
      return path === './devtools.js' ? { external: true } : { path: join(resolveDir, path), sideEffects: false };
    });
  },
};

const slices = slicesOf(root);
const server = commonJs('src/server/main.ts', 'server.cjs');
const tools = await declareTools({ ...common, ...commonJs('src/catalog/tools.ts', 'tools.cjs') });
const bundles = [
  {
    ...commonJs('src/cli/start.ts', 'crew.cjs', '#!/usr/bin/env node\n'),
    define: { SLICES: JSON.stringify(slices.map(({ bundle, pattern }) => [bundle, pattern])) },
  },
  ...slices.map(({ bundle, plugin }) => ({ ...commonJs('src/cli/main.ts', bundle), plugins: [plugin] })),
  commonJs('src/cli/main.ts', 'main.cjs'),
  commonJs('src/cli/start-daemon.ts', 'daemon.cjs'),
  commonJs('src/cli/event-hook.ts', 'event-hook.cjs'),
  commonJs('src/setup/demo/agent.ts', 'demo-agent.cjs'),
  commonJs('src/tasks/index.ts', 'core.cjs'),
  { ...server, define: { ...server.define, TOOL_DECLARATIONS: JSON.stringify(tools) } },
  commonJs('src/pty/host/main.ts', 'host.cjs'),
  commonJs('src/crew/stations/link/main.ts', 'stations.cjs'),
  commonJs('src/project/sandbox/make-certificate.ts', 'certificate.cjs'),
  commonJs('src/ui/diff/syntax-worker.ts', 'syntax.cjs'),
  {
    ...esModule('src/ui/worker.tsx', 'view.mjs'),
    plugins: [leanInk],
    // NODE_ENV is fixed here so that it need not be set, where it could reach a member. With fetch at hand, Yoga would
    // load an HTTP client to read its own inlined code.
    define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': 'undefined', fetch: 'undefined' },
  },
  esModule('src/clients/opencode/plugin/server.ts', 'opencode-server.mjs'),
  esModule('src/clients/opencode/plugin/tui.ts', 'opencode-tui.mjs'),
  esModule('src/cli/pi-extension.ts', 'pi-extension.mjs'),
];

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all(bundles.map((bundle) => build({ ...common, ...bundle })));
// The bundle holds only what the server can reach, and every blocking call of git goes through this function.
if (/function spawnGit\d*\(/.test(readFileSync(join(dist, 'server.cjs'), 'utf8')))
  throw new Error('The server reaches src/base/git.ts, whose calls would freeze it. Use a job or git-async.ts.');
// esbuild leaves regular expressions as they are, and one wide character makes V8 keep a whole source at twice the size.
for (const { outfile } of bundles) {
  const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, readFileSync(outfile, 'utf8').replace(/(?<!\\)[^\0-\x7f]/g, escaped));
}
cpSync(join(root, 'src/project/own-code/python/sitecustomize.py'), join(dist, 'python/sitecustomize.py'));
// The library's types.
execFileSync(join(root, 'node_modules/.bin/tsc'), ['--project', 'tsconfig.library.json'], {
  cwd: root,
  stdio: 'inherit',
});
chmodSync(join(dist, 'crew.cjs'), 0o755);
writeFileSync(
  join(dist, 'THIRD-PARTY-NOTICES.txt'),
  notices(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);

function notices(inputs) {
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const notice = (dir) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, dir, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, dir)).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, dir, file), 'utf8') : ''}`;
  };
  return [...packages].sort().map(notice).join('\n\n');
}
