// The declarations of the members' tools, which the build writes into the server.
import { createRequire } from 'node:module';
import { runInThisContext } from 'node:vm';
import { build } from 'esbuild';

/** `options` bundle src/catalog/tools.ts as CommonJS. Returns JSON. */
export async function declareTools(options) {
  const [{ text }] = (await build({ ...options, write: false })).outputFiles;
  const module = {};
  runInThisContext(`(module, require, __filename) => {${text}\n}`)(
    module,
    createRequire(import.meta.url),
    options.outfile,
  );
  const commands = await module.exports.loadToolCommands();
  return JSON.stringify(
    commands.map(([name, { summary, params, isRepeatable }]) => [name, { summary, params, isRepeatable }]),
  );
}
