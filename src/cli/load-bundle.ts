import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { Script } from 'node:vm';
import { attempt } from '../base/attempt.ts';
import { replaceFile } from '../base/files.ts';
import { isPrivate } from '../base/private.ts';

/**
 * Runs one of the bundles that lie beside this one, with the code that V8 compiled for it last time. That saves a
 * quick command a third of its own time. Node has such a cache of its own only from version 22. V8 compiles a function
 * only when it is first called, so `later` chooses the moment at which the code is kept.
 */
export function loadBundle(name: string, later: (keep: () => void) => void): void {
  const filename = `${__dirname}/${name}`;
  const cache = cacheOf(filename, name);
  const cachedData = cache && attempt(cache.read);
  const source = `(function(require,__filename,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const script = new Script(source, { filename, cachedData });
  if (cache && (!cachedData || script.cachedDataRejected))
    later(() => attempt(() => cache.save(script.createCachedData())));
  script.runInThisContext()(require, filename, __dirname);
}

/** Each command has its own cache, with only the functions that it calls. Not in /tmp: a sandboxed agent may write there. */
function cacheOf(filename: string, name: string) {
  const { XDG_CACHE_HOME, HOME } = process.env;
  if (!XDG_CACHE_HOME && !HOME) return undefined;
  const dir = `${XDG_CACHE_HOME || `${HOME}/.cache`}/crew`;
  const kind = `${name}.${/^[a-z-]{1,20}$/.exec(process.argv[2] ?? '')?.[0] ?? ''}.${process.version}.`;
  // V8 checks only the source's length, so the cache's name identifies the exact file.
  const { ino, ctimeMs } = statSync(filename);
  const path = `${dir}/${kind}${ino}-${ctimeMs}`;
  const save = (code: Buffer) => {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    if (!isPrivate(dir)) return;
    for (const old of readdirSync(dir)) if (old.startsWith(kind)) rmSync(`${dir}/${old}`, { force: true });
    replaceFile(path, Buffer.concat([code, code]));
  };
  // V8 crashes on damaged code. Comparing two copies is quicker than loading a checksum.
  const read = () => {
    // Code in a folder that another user can write to would run as us.
    if (!isPrivate(dir)) return undefined;
    const both = readFileSync(path);
    const code = both.subarray(0, both.length >> 1);
    return code.equals(both.subarray(code.length)) ? code : undefined;
  };
  return { read, save };
}
