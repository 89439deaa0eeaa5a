// Evaluates the `${{ … }}` expressions of GitHub Actions, as far as that is possible outside GitHub.
import { attempt } from '../../../base/attempt.ts';
import { isObject } from '../../../base/json.ts';
import type { Fields } from '../repo-files.ts';

/** A value that only GitHub knows. In a command it reads as an unknown shell variable. */
const UNKNOWN = '$UNKNOWN';
/** In these contexts a missing name is empty. In any other context a missing name is unknown. */
const COMPLETE = ['matrix', 'inputs', 'env'];
const TOKEN = /'(?:[^']|'')*'|[=!<>]=|&&|\|\||[\w.*-]+|\S/g;
const EXPRESSION = /\$\{\{(.*?)\}\}/gs;

const lower = (value: unknown) => String(value ?? '').toLowerCase();
const FUNCTIONS: Record<string, (...args: unknown[]) => unknown> = {
  always: () => true,
  success: () => true,
  failure: () => false,
  cancelled: () => false,
  contains: (all, one) => (Array.isArray(all) ? all.map(lower) : lower(all)).includes(lower(one)),
  startswith: (text, start) => lower(text).startsWith(lower(start)),
  endswith: (text, end) => lower(text).endsWith(lower(end)),
  format: (text, ...args) => String(text).replace(/\{(\d+)\}/g, (_, at) => String(args[at] ?? '')),
  fromjson: (text) => JSON.parse(String(text)),
};

/** Fills in each `${{ … }}`. */
export function interpolate(text: unknown, context: Fields): string {
  return String(text ?? '').replace(EXPRESSION, (_, source) => String(evaluate(source, context) ?? ''));
}

/** Whether an `if` lets its job or step run. A condition that cannot be decided counts as true. */
export function mayRun(condition: unknown, context: Fields): boolean {
  return condition === undefined || Boolean(evaluate(String(condition).replace(EXPRESSION, '($1)'), context));
}

export function isTrue(value: unknown, context: Fields): boolean {
  return interpolate(value, context) === 'true';
}

function evaluate(source: string, context: Fields): unknown {
  const tokens: string[] = source.match(TOKEN) ?? [];
  const take = (token: string) => tokens[0] === token && tokens.shift();
  const either = (): unknown => {
    const left = both();
    if (!take('||')) return left;
    const right = either();
    return left || right;
  };
  const both = (): unknown => {
    const left = comparison();
    if (!take('&&')) return left;
    const right = both();
    return left === UNKNOWN && right ? UNKNOWN : left && right;
  };
  const comparison = (): unknown => {
    const left = operand();
    if (!/^([=!]=|[<>]=?)$/.test(tokens[0] ?? '')) return left;
    const [operator, right] = [tokens.shift()!, operand()];
    if (left === UNKNOWN || right === UNKNOWN || /[<>]/.test(operator)) return UNKNOWN;
    return (lower(left) === lower(right)) === (operator === '==');
  };
  const operand = (): unknown => {
    const token = tokens.shift()!;
    if (token === '!') return ((value) => (value === UNKNOWN ? UNKNOWN : !value))(operand());
    if (token === '(') return list()[0];
    if (token.startsWith("'")) return token.slice(1, -1).replaceAll("''", "'");
    if (/^(true|false|null|[\d.]+)$/.test(token)) return JSON.parse(token);
    if (!take('(')) return lookUp(token, context);
    const args = list();
    return args.includes(UNKNOWN) ? UNKNOWN : (FUNCTIONS[token.toLowerCase()]?.(...args) ?? UNKNOWN);
  };
  const list = (): unknown[] => {
    const values: unknown[] = [];
    for (; !take(')'); take(',')) values.push(either());
    return values;
  };
  const [value] = attempt(() => [either()]) ?? [UNKNOWN];
  return tokens.length > 0 ? UNKNOWN : value;
}

function lookUp(path: string, context: Fields): unknown {
  const names = path.split('.');
  let value: unknown = context;
  for (const name of names) {
    if (value === UNKNOWN || name === '*') return Array.isArray(value) ? value : UNKNOWN;
    value = isObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
  }
  return value ?? (COMPLETE.includes(names[0]!) ? null : UNKNOWN);
}
