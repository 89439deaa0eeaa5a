// Reading the whole command takes 20 ms. So the build also makes two slices of it, each with only some commands.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Scripts and agents run these all the time. */
const FREQUENT = /^(list|screen|message|keys|wait|status|inbox|board|stop|hook .*)$/;
/** A job for the dashboard may be any command. */
const TASK_JOBS = /^job-(?!command$)/;
const ALWAYS_KEPT = ['./extensions.ts', '../setup/old-hooks.ts'];

/** Each slice with its commands' files, and the pattern of the command lines that it can run. */
export function slicesOf(root) {
  const lists = ['server', 'local'].map((name) => readFileSync(join(root, `src/catalog/${name}.ts`), 'utf8')).join('');
  const commands = [...lists.matchAll(/^ +'?([\w -]+)'?: \(\) => import\('(.+)'\)/gm)].map(([, name, path]) => ({
    name,
    path,
  }));
  const slice = (bundle, isIn, hasJobs = false) => {
    const own = commands.filter(isIn);
    const pattern = [`^(${own.map(({ name }) => name).join('|')})( |$)`, ...(hasJobs ? [TASK_JOBS.source] : [])].join(
      '|',
    );
    return {
      bundle,
      pattern,
      plugin: keepOnly([...own.map(({ path }) => path), ...ALWAYS_KEPT, ...(hasJobs ? ['../catalog/job.ts'] : [])]),
    };
  };
  return [
    slice('quick.cjs', ({ name }) => FREQUENT.test(name)),
    slice('tasks.cjs', ({ path }) => path.startsWith('../tasks/'), true),
  ];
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
