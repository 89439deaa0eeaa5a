// Reading the whole command takes 20 ms. So the build also makes slices of it, each with only some commands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** A command line goes to the first slice that has its command. `kept` is what else the slice may load late. */
const SLICES = [
  {
    bundle: 'quick.cjs',
    has: ({ name }) => /^(list|screen|message|keys|wait|status|inbox|stop|hook office)$/.test(name),
  },
  // With no words, the command opens the dashboard or lists the members.
  { bundle: 'views.cjs', has: ({ name }) => /^(attach|dashboard|list)$/.test(name), also: ['^$'] },
  { bundle: 'scope.cjs', has: ({ name }) => name === 'hook scope' },
  { bundle: 'event.cjs', has: ({ name }) => name === 'hook event' },
  { bundle: 'board.cjs', has: ({ name }) => name === 'board' },
  {
    bundle: 'tasks.cjs',
    has: ({ path }) => path.startsWith('../tasks/'),
    kept: ['./extensions.ts', '../catalog/job.ts'],
    // The dashboard's job, `job-command`, may be any command.
    also: ['^job-(?!command$)'],
  },
];

/** Each slice with the pattern of the command lines that it can run, and the plugin that leaves the others out. */
export function slicesOf(root) {
  const lists = ['server', 'local'].map((name) => readFileSync(join(root, `src/catalog/${name}.ts`), 'utf8')).join('');
  const commands = [...lists.matchAll(/^ +'?([\w -]+)'?: \(\) => import\('(.+)'\)/gm)].map(([, name, path]) => ({
    name,
    path,
  }));
  return SLICES.map(({ bundle, has, kept = [], also = [] }) => {
    const own = commands.filter(has);
    const pattern = [`^(${own.map(({ name }) => name).join('|')})( |$)`, ...also].join('|');
    return { bundle, pattern, plugin: keepOnly([...own.map(({ path }) => path), ...kept, '../setup/old-hooks.ts']) };
  });
}

/** Leaves out what the command loads late, except for these. */
function keepOnly(kept) {
  return {
    name: 'slice',
    setup(plugin) {
      plugin.onResolve({ filter: /^\./ }, ({ path, kind, importer }) =>
        kind === 'dynamic-import' && /src\/(catalog|cli)\//.test(importer) && !kept.includes(path)
          ? { external: true }
          : undefined,
      );
    },
  };
}
