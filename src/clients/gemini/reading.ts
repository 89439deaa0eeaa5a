import { statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readText } from '../../base/files.ts';
import { gitAsync } from '../../base/git-async.ts';
import { ignorePatternCovers } from '../../base/glob.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import type { LaunchOptions, ReadRule } from '../adapter.ts';
import type { GeminiSettings } from './settings.ts';

/** `git check-ignore` rejects GIT_LITERAL_PATHSPECS, and takes every path literally anyway. */
const NOT_LITERAL = { env: { GIT_LITERAL_PATHSPECS: '0' } };

/** Gemini refuses to read what is ignored, and what a policy denies. */
export function geminiReadRule(
  { cwd, sharedDir }: LaunchOptions,
  settings: GeminiSettings,
  policies: string[],
): ReadRule {
  const filtering = settings.context?.fileFiltering ?? {};
  const { respectGitIgnore = true, respectGeminiIgnore = true, customIgnoreFilePaths = [] } = filtering;
  const ignoreFiles = [...(respectGeminiIgnore ? ['.geminiignore'] : []), ...customIgnoreFilePaths];
  const isIgnored = async (path: string) => {
    const last = ignoreFiles
      .flatMap((file) => readText(resolve(cwd, file))?.split('\n') ?? [])
      .map((line) => line.trim())
      .findLast(
        (line) => !line.startsWith('#') && ignorePatternCovers(line.replace(/^!/, ''), resolveLinks(cwd), path),
      );
    if (last) return !last.startsWith('!');
    if (!respectGitIgnore) return false;
    return gitAsync(cwd, ['check-ignore', '--no-index', '--quiet', '--', path], NOT_LITERAL).then(
      () => true,
      () => false,
    );
  };
  return async (path) => {
    if (!isWithin(path, sharedDir) && (await isIgnored(path))) return 'deny';
    const rules = policies.flatMap(filesOf).flatMap((file) => readText(file)?.split(/^\s*\[\[\s*rule\s*\]\]/m) ?? []);
    return rules.some((rule) => mayRestrict(rule, [path, relative(cwd, path)])) ? 'ask' : undefined;
  };
}

function filesOf(policy: string): string[] {
  if (!statSync(policy, { throwIfNoEntry: false })?.isDirectory()) return [policy];
  return namesIn(policy).flatMap((name) => (name.endsWith('.toml') ? join(policy, name) : []));
}

/** Whether a policy rule may restrict reading this path, ignoring priorities. In doubt true, so that the person is asked. */
function mayRestrict(rule: string, spellings: string[]): boolean {
  if (!/["'](deny|ask_user)["']/.test(rule) || !/["'](read_file|\*)["']/.test(rule) || /^\s*mcpName/m.test(rule))
    return false;
  const [, literal, basic] = /^\s*argsPattern\s*=\s*(?:'([^'\n]+)'|("(?:[^"\\\n]|\\.)+"))/m.exec(rule) ?? [];
  const pattern = attempt(() => new RegExp((literal ?? JSON.parse(basic!)).replace(/^\(\?i\)/, ''), 'i'));
  // Gemini matches a pattern against the arguments as JSON, with a zero byte around each.
  const calls = spellings.flatMap((path) =>
    ['\0', ''].map((end) => `{${end}"file_path":${JSON.stringify(path)}${end}}`),
  );
  return !pattern || calls.some((call) => pattern.test(call));
}
