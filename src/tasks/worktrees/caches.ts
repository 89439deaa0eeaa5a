import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';

const BYTECODE = /^(.*\/)?__pycache__\/([^/]+?)\.[a-z]+-?\d+[^/]*\.pyc$/;
const IN_CACHE = /^((?:.*\/)?\.(pytest|mypy|ruff)_cache)\/(.+)$/;
const TAG = 'Signature: 8a477f597d28d172789f06886806bc55';
/**
 * CACHEDIR.TAG marks a whole folder, but a person can still write there. So only the names that each tool writes count.
 */
const WRITTEN_BY: Record<string, RegExp> = {
  pytest: /^v\/cache\/(nodeids|lastfailed|stepwise)$/,
  mypy: /^missing_stubs$|^\d+\.\d+\/(.+\.(data|meta|meta_ex)\.(json|ff)|@plugins_snapshot\.json|cache(\.\d+)?\.db)$/,
  ruff: /^\d+\.\d+\.\d+\/\d+$/,
};

/** Tells whether Python or one of its tools wrote an ignored file, and would write it again. */
export function isCacheFile(dir: string, path: string): boolean {
  const [, folder = '', module] = BYTECODE.exec(path) ?? [];
  if (module) return existsSync(join(dir, folder, `${module}.py`));
  const [, cache, tool = '', name = ''] = IN_CACHE.exec(path) ?? [];
  const read = (file: string) => attempt(() => readText(join(dir, cache!, file))) ?? '';
  if (!cache || !read('CACHEDIR.TAG').startsWith(TAG)) return false;
  if (name === 'README.md') return /^# pytest cache directory #.*for more information\.\s*$/s.test(read(name));
  return name === 'CACHEDIR.TAG' || name === '.gitignore' || WRITTEN_BY[tool]!.test(name);
}
