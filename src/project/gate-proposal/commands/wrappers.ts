import { unquote } from '../../../base/shell-syntax.ts';
import { ASSIGNMENT } from './shell.ts';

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

interface Unwrapped {
  /** The assignments in front. */
  variables: string[];
  wrappers: string[];
  /** The program that does the work, and its arguments. */
  words: string[];
}

/** Looks through `NODE_ENV=test npx c8 mocha` to `mocha`, and through `python -m pytest` to `pytest`. */
export function unwrap(call: string[]): Unwrapped {
  const words = [...call];
  const result: Unwrapped = { variables: [], wrappers: [], words };
  while (words.length > 0) {
    if (ASSIGNMENT.test(words[0]!)) {
      result.variables.push(words.shift()!);
      continue;
    }
    words[0] = words[0]!.replace(/^(\S*\/)?(node_modules\/\.bin|\.?venv\/bin)\//, '');
    const heads = [words.slice(0, 2), words.slice(0, 1)];
    const head = heads.find((head) => WRAPPERS.some(([pattern]) => pattern.test(head.join(' '))));
    if (!head) break;
    const [, withValue] = WRAPPERS.find(([pattern]) => pattern.test(head.join(' ')))!;
    result.wrappers.push(words.splice(0, head.length).join(' '));
    while (words[0]?.startsWith('-')) words.splice(0, withValue?.test(words[0]) ? 2 : 1);
  }
  return result;
}

/** The words without their quotes, and the program without its folder or version. */
export function plainLineOf(words: string[]): string {
  const [program = '', ...args] = words.map(unquote);
  // Without its folder, `./test` would be taken for the shell's own `test`.
  return [program.replace(/^.*\/(?!test$)|@.*$/g, ''), ...args].join(' ');
}

export const unwrappedLineOf = (words: string[]): string => plainLineOf(unwrap(words).words);
