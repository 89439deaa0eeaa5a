import * as z from 'zod/mini';
import { attempt } from '../base/attempt.ts';
import { filledText, lowerCaseWord, onlyKeys, orText } from '../base/validate.ts';
import { ACTION_NAMES, ACTIONS, type Bindings, hasKeyForEachSlot } from '../protocol/actions.ts';
import { normalizeKey } from '../protocol/key-names.ts';
import { PERMISSIONS } from '../protocol/members.ts';
import { SERVER_NAMES } from '../protocol/settings.ts';

const MAX_HISTORY_LINES = 1_000_000;

const flag = z.boolean();
const text = z.string();
const count = (min: number, max: number) => {
  const problem = `must be a whole number from ${min} to ${max}`;
  return z.int(problem).check(z.gte(min, problem), z.lte(max, problem));
};

const key = text.check(
  z.refine((name) => normalizeKey(name) !== undefined, {
    error: ({ input }) => `has no key "${input}"; write keys like "ctrl+b" or "f5"`,
    abort: true,
  }),
  z.overwrite((name) => normalizeKey(name) ?? name),
);
const keyList = orText(z.array(key, 'must be a key or a list of keys'), (name) => [name]);
const section = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => z.partial(onlyKeys(shape, 'has no setting'));

const keys = section(Object.fromEntries(ACTION_NAMES.map((name) => [name, keyList]))).check(
  z.superRefine((bindings, context) => {
    for (const message of bindingFaults(bindings as Bindings)) context.addIssue({ code: 'custom', message });
  }),
);

/** What a repository may set: nothing that runs a command or grants a permission. */
const harmless = {
  historyLines: count(0, MAX_HISTORY_LINES),
  watchdog: section({ timeoutSeconds: count(1, 86_400), message: filledText }),
};

const pattern = text.check(z.refine((source) => attempt(() => new RegExp(source)), 'must be a regular expression'));
const client = section({
  command: text,
  reset: text,
  model: text,
  effort: text,
  briefing: text,
  resume: text,
  submitKey: key,
  idle: pattern,
  working: pattern,
  blocked: pattern,
  limited: pattern,
  emptyBox: pattern,
  models: z.record(z.string(), text),
  permissions: section(Object.fromEntries(PERMISSIONS.map((level) => [level, text]))),
});

export const projectSettings = section(harmless);

export const personalSettings = section({
  ...harmless,
  forcedClient: z.nullable(lowerCaseWord),
  reviewClient: z.nullable(lowerCaseWord),
  permissions: z.pipe(lowerCaseWord, z.enum(PERMISSIONS, `must be one of ${PERMISSIONS.join(', ')}`)),
  unaskedCommands: orText(z.array(filledText.check(z.trim()), 'must be a list of commands'), (one) => [one]),
  mouse: flag,
  bell: flag,
  notifications: flag,
  notify: z.nullable(filledText),
  notifyTimeoutSeconds: count(1, 3600),
  awayMinutes: count(0, 525_600),
  sleepMinutes: z.nullable(z.number().check(z.gte(0), z.lte(10_080))),
  keys,
  clients: z.record(lowerCaseWord, client),
  servers: section(Object.fromEntries(SERVER_NAMES.map((name) => [name, filledText.check(z.trim())]))),
});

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
