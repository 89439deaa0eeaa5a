// npm runs this before packing, after installing in a checkout, and when installing from a git URL.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';

const { npm_config_global: isGlobal, npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isFromGit } = process.env;

// For a global install from git, npm prepares its temporary clone in global mode too (npm/cli#8440). That skips the
// development dependencies, and links the clone into the prefix, where the real package is about to be unpacked.
if (isFromGit && isGlobal === 'true' && prefix) {
  const entry = join(prefix, 'lib', 'node_modules', 'crewmux');
  if (lstatSync(entry, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(entry) === realpathSync('.')) {
    unlinkSync(entry);
    mkdirSync(entry);
  }
}
await import(existsSync('node_modules/esbuild') ? './build.js' : './setup.js');
