import { build } from 'esbuild';
import { expect, test } from 'vitest';

/** The packages that a command's file imports, directly or not. */
async function packagesOf(command) {
  const { metafile } = await build({
    entryPoints: [`src/crew/commands/${command}.ts`],
    bundle: true,
    platform: 'node',
    loader: { '.md': 'text' },
    metafile: true,
    write: false,
    logLevel: 'error',
  });
  return [...new Set(Object.keys(metafile.inputs).flatMap((path) => /node_modules\/([^/]+)/.exec(path)?.[1] ?? []))];
}

test('crew screen loads no package, and crew list only the one that aligns its table', async () => {
  expect(await packagesOf('screen')).toEqual([]);
  expect(await packagesOf('list')).toEqual(['get-east-asian-width']);
});
