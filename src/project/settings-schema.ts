import * as z from 'zod/mini';
import { ACTION_NAMES, ACTIONS, type Bindings, hasKeyForEachSlot } from '../protocol/actions.ts';
import { normalizeKey } from '../protocol/key-names.ts';
import { PERMISSIONS } from '../protocol/members.ts';
import { SERVER_NAMES } from '../protocol/settings.ts';
import { didYouMean } from '../protocol/suggest.ts';

const MAX_HISTORY_LINES = 1_000_000;

const flag = z.boolean('must be true or false');
const text = z.string('must be text in quotes');
const filled = text.check(z.regex(/\S/, 'must not be blank'));
const word = z.pipe(
  text,
  z.transform((value) => value.trim().toLowerCase()),
);
const count = (min: number, max: number) => {
  const problem = `must be a whole number from ${min} to ${max}`;
  return z.int(problem).check(z.gte(min, problem), z.lte(max, problem));
};

const key = z.pipe(
  text.check(
    z.refine((name) => normalizeKey(name) !== undefined, {
      error: ({ input }) => `has no key "${input}"; write keys like "ctrl+b" or "f5"`,
    }),
  ),
  z.transform((name) => normalizeKey(name)!),
);
const keyList = z.pipe(
  z.transform((value) => (typeof value === 'string' ? [value] : value)),
  z.array(key, 'must be a key or a list of keys'),
);

/** An object with only these keys, all optional. A misspelt one is named, with the nearest real one. */
function section<Shape extends z.core.$ZodLooseShape>(shape: Shape) {
  const error = (issue: z.core.$ZodRawIssue) => {
    if (issue.code !== 'unrecognized_keys') return 'must be an object in braces';
    return issue.keys.map((name) => `has no setting "${name}".${didYouMean(name, Object.keys(shape))}`).join(' It ');
  };
  return z.partial(z.strictObject(shape, { error }));
}

const keys = section(Object.fromEntries(ACTION_NAMES.map((name) => [name, keyList]))).check(
  z.superRefine((bindings, context) => {
    for (const message of bindingFaults(bindings as Bindings)) context.addIssue({ code: 'custom', message });
  }),
);

/** What a repository may set: nothing that runs a command or grants a permission. */
const harmless = {
  historyLines: count(0, MAX_HISTORY_LINES),
  watchdog: section({ timeoutSeconds: count(1, 86_400), message: filled }),
};

const pattern = text.check(z.refine(isPattern, 'must be a regular expression'));
const client = section({
  ...{ command: text, reset: text, model: text, effort: text, briefing: text, resume: text, submitKey: key },
  ...{ idle: pattern, working: pattern, blocked: pattern, limited: pattern, emptyBox: pattern },
  models: z.record(z.string(), text, 'must be an object in braces'),
  permissions: section(Object.fromEntries(PERMISSIONS.map((level) => [level, text]))),
});

export const projectSettings = section(harmless);

export const personalSettings = section({
  ...harmless,
  forcedClient: z.nullable(word),
  reviewClient: z.nullable(word),
  permissions: z.pipe(word, z.enum(PERMISSIONS, `must be one of ${PERMISSIONS.join(', ')}`)),
  mouse: flag,
  bell: flag,
  notifications: flag,
  notify: z.nullable(filled),
  notifyTimeoutSeconds: count(1, 3600),
  awayMinutes: count(0, 525_600),
  keys,
  clients: z.record(word, client, 'must be an object in braces'),
  servers: section(Object.fromEntries(SERVER_NAMES.map((name) => [name, filled.check(z.trim())]))),
});

function isPattern(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

function* bindingFaults(bindings: Bindings): Generator<string> {
  if (bindings.prefix?.length === 0) yield 'leaves no prefix key, and so no way to leave the dashboard';
  const owners = new Map<string, string>();
  for (const name of ACTION_NAMES) {
    const { scope } = ACTIONS[name];
    if (hasKeyForEachSlot(name) && (bindings[name]?.length ?? 0) > 9) yield `gives ${name} more than nine keys`;
    for (const key of bindings[name] ?? []) {
      const owner = owners.get(`${scope} ${key}`);
      if (owner) yield `gives "${key}" to both ${owner} and ${name}`;
      owners.set(`${scope} ${key}`, name);
      if (scope === 'direct' && ([...key].length === 1 || key === 'space' || key === 'enter')) {
        yield `gives "${key}" to ${name}, so it could not be typed; add Ctrl or Alt`;
      }
    }
  }
}
