// Reads the calls in a shell script, and finds the program that each call really runs.
import { commandsIn, substitutionsIn, unquote, wordsIn } from '../../../base/shell-syntax.ts';
import { resolveDir } from '../repo-files.ts';

export type Variables = Record<string, string>;

/** Programs that run another program, each with a pattern for its options that take a value. */
const WRAPPERS: [words: RegExp, withValue?: RegExp][] = [
  [/^(env|cross-env|time|exec|command|nice|corepack|xvfb-run|shx|xargs|uvx|pipx run)$/, /^(-[uInP]|--from|--spec)$/],
  [/^timeout \d+\w?$/],
  [/^(npx|bunx|pnpx|bun x|(npm|pnpm|yarn) exec|(pnpm|yarn) dlx)$/, /^(-p|--package)$/],
  [/^(dotenv|env-cmd)$/, /^-[ecvf]$/],
  [/^uv run$/, /^(-p|--(python|group|only-group|no-group|extra|with|with-requirements|package|resolution|env-file))$/],
  [/^((poetry|pdm|pipenv|hatch) run|bundle exec)$/],
  [/^(c8|nyc)$/, /^(-[rxno]|--(reporter|exclude|include|lines|branches|functions|statements|require))$/],
  [/^coverage run$/, /^--(source|include|omit|rcfile|context|data-file)$/],
  [/^python[\d.]*$/, /^-[WX]$/],
];

/** One simple command of a script. */
export interface ShellCall {
  dir: string;
  /** The words with their quotes. Known variables are replaced by their values. */
  words: string[];
  /** The variables that the script or its caller has exported. */
  env: Variables;
  /** The call works outside its script too: it is in no loop or condition, and has no unknown variable. */
  standsAlone: boolean;
}

const OPENS = ['if', 'for', 'while', 'until', 'case', '{'];
const CLOSES = ['fi', 'done', 'esac', '}'];
const KEYWORDS = [...OPENS, ...CLOSES, 'then', 'else', 'elif', 'do', '!'];
export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

/** The calls in a shell script, in order. */
export function parseScript(script: string, start: string, exported: Variables = {}): ShellCall[] {
  const calls: ShellCall[] = [];
  const known = { ...exported };
  const outerDirs: string[] = [];
  let [dir, env, depth] = [start, exported, 0];
  for (const { words: written, before, after } of commandsIn(script)) {
    if (before === '(') outerDirs.push(dir);
    if (before === ')') dir = outerDirs.pop() ?? dir;
    for (; KEYWORDS.includes(written[0]!); written.shift())
      depth += Number(OPENS.includes(written[0]!)) - Number(CLOSES.includes(written[0]!));
    const words = written.flatMap((word) => substitute(word, known));
    const isConditional = depth > 0 || [before, after].includes('||') || before === '|' || after === '&';
    for (const call of words.flatMap(substitutionsIn).flatMap((inner) => parseScript(inner, dir, env)))
      calls.push({ ...call, standsAlone: false });
    const isExport = words[0] === 'export';
    if (isExport || words.every((word) => ASSIGNMENT.test(word))) {
      for (const [, name, value] of isConditional ? [] : words.map((word) => ASSIGNMENT.exec(word) ?? [])) {
        if (name) known[name] = unquote(value!);
        if (name && isExport) env = { ...env, [name]: known[name]! };
      }
    } else if (words[0] === 'cd' || words[0] === 'pushd') {
      // `cd "$(dirname "$0")/.."` usually goes to the root, so the folder is left unchanged.
      if (!words[1]?.includes('dirname')) dir = resolveDir(dir, unquote(words[1] ?? '~'));
    } else if (words[0] === 'popd') dir = start;
    else calls.push({ dir, words, env, standsAlone: !isConditional && !words.some(hasExpansion) });
  }
  return calls;
}

function hasExpansion(word: string): boolean {
  return /[$`]/.test(word.replace(/^([^'"]*)'[^']*'/, '$1'));
}

function substitute(word: string, known: Variables): string[] {
  if (/^"?\$(@|\*|\{@\})"?$/.test(word)) return [];
  if (!hasExpansion(word)) return [word];
  const text = word.replace(/\$(?:(\w+)|\{(\w+)(?::?-([^}]*))?\})/g, (all, bare, braced, fallback) =>
    Object.hasOwn(known, bare ?? braced) ? known[bare ?? braced] : (fallback ?? all),
  );
  return ASSIGNMENT.test(text) ? [text] : wordsIn(text);
}

/**
 * Looks through `NODE_ENV=test npx c8 mocha` to `mocha`, and through `python -m pytest` to `pytest`. `words` are the
 * program that does the work and its arguments, and `variables` the assignments in front.
 */
export function unwrap(call: string[]): { variables: string[]; wrappers: string[]; words: string[] } {
  const words = [...call];
  const variables: string[] = [];
  const wrappers: string[] = [];
  const wrapperOf = (length: number) => WRAPPERS.find(([pattern]) => pattern.test(words.slice(0, length).join(' ')));
  while (words.length > 0) {
    if (ASSIGNMENT.test(words[0]!)) {
      variables.push(words.shift()!);
      continue;
    }
    words[0] = words[0]!.replace(/^(\S*\/)?(node_modules\/\.bin|\.?venv\/bin)\//, '');
    const length = [2, 1].find(wrapperOf);
    if (!length) break;
    const [, withValue] = wrapperOf(length)!;
    wrappers.push(words.splice(0, length).join(' '));
    while (words[0]?.startsWith('-')) words.splice(0, withValue?.test(words[0]) ? 2 : 1);
  }
  return { variables, wrappers, words };
}

/** The words without their quotes, and the program without its folder or version. */
export function plainLineOf(words: string[]): string {
  const [program = '', ...args] = words.map(unquote);
  // Without its folder, `./test` would be taken for the shell's own `test`.
  return [program.replace(/^.*\/(?!test$)|@.*$/g, ''), ...args].join(' ');
}

export const unwrappedLineOf = (words: string[]): string => plainLineOf(unwrap(words).words);
