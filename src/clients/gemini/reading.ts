import { statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { namesIn, readText } from '../../base/files.ts';
import { gitAsync } from '../../base/git-async.ts';
import { ignorePatternCovers } from '../../base/glob.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { commandsIn } from '../../base/shell-syntax.ts';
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
    return rulesIn(policies).some((rule) => mayRestrict(rule, [path, relative(cwd, path)])) ? 'ask' : undefined;
  };
}

/** Whether a policy or a setting may deny a command, or ask about it. Priorities are ignored, and in doubt it may. */
export function geminiCommandRule({ tools }: GeminiSettings, policies: string[]) {
  const listed = [...(tools?.exclude ?? []), ...(tools?.confirmationRequired ?? [])];
  const prefixes = listed.flatMap(
    (entry) => /^(?:run_shell_command|ShellTool)(?:\((.*)\))?$/.exec(entry)?.slice(1) ?? [],
  );
  return (command: string): boolean =>
    prefixes.some((prefix = '') => hasWords(command, prefix)) ||
    rulesIn(policies).some((rule) => mayRestrictCommand(rule, command));
}

function mayRestrictCommand(rule: string, command: string): boolean {
  if (!isRestriction(rule) || !/["'](run_shell_command|\*)["']|command(Prefix|Regex)/.test(rule)) return false;
  const prefixes = stringsOf(rule, 'commandPrefix');
  if (prefixes.length > 0) return prefixes.some((prefix) => hasWords(command, prefix));
  const [regex] = stringsOf(rule, 'commandRegex');
  const [source = ''] = regex ? [`"command":"${regex}`] : stringsOf(rule, 'argsPattern');
  const pattern = attempt(() => new RegExp(source, 'i'));
  const parts = [command, ...commandsIn(command).map(({ words }) => words.join(' '))];
  return !pattern || parts.some((part) => pattern.test(JSON.stringify({ command: part })));
}

const spaced = (text: string) => ` ${text.replace(/[\s;&|()`'"]+/g, ' ').trim()} `;
const hasWords = (command: string, words: string) => !words || spaced(command).includes(spaced(words));
const isRestriction = (rule: string) => /["'](deny|ask_user)["']/.test(rule) && !/^\s*mcpName/m.test(rule);

function rulesIn(policies: string[]): string[] {
  return policies.flatMap(filesOf).flatMap((file) => readText(file)?.split(/^\s*\[\[\s*rule\s*\]\]/m) ?? []);
}

/** The value of a rule's key, which is a string or a list of them. */
function stringsOf(rule: string, key: string): string[] {
  const string = /'[^'\n]*'|"(?:[^"\\\n]|\\.)*"/g;
  const value = new RegExp(`^\\s*${key}\\s*=\\s*\\[?((\\s*(${string.source})\\s*,?)+)`, 'm').exec(rule)?.[1];
  return (
    value
      ?.match(string)
      ?.map((text) => (text[0] === "'" ? text.slice(1, -1) : (attempt(() => JSON.parse(text)) ?? ''))) ?? []
  );
}

function filesOf(policy: string): string[] {
  if (!statSync(policy, { throwIfNoEntry: false })?.isDirectory()) return [policy];
  return namesIn(policy).flatMap((name) => (name.endsWith('.toml') ? join(policy, name) : []));
}

/** Whether a policy rule may restrict reading this path, ignoring priorities. In doubt true, so that the person is asked. */
function mayRestrict(rule: string, spellings: string[]): boolean {
  if (!isRestriction(rule) || !/["'](read_file|\*)["']/.test(rule)) return false;
  const [source = ''] = stringsOf(rule, 'argsPattern');
  const pattern = attempt(() => new RegExp(source.replace(/^\(\?i\)/, ''), 'i'));
  // Gemini matches a pattern against the arguments as JSON, with a zero byte around each.
  const calls = spellings.flatMap((path) =>
    ['\0', ''].map((end) => `{${end}"file_path":${JSON.stringify(path)}${end}}`),
  );
  return !pattern || calls.some((call) => pattern.test(call));
}
