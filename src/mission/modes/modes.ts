// Loads the modes of `crew do`. A mode is the list of stages that a kind of request goes through.
import { basename, join } from 'node:path';
import * as z from 'zod/mini';
import { namesIn, readText } from '../../base/files.ts';
import { parseLooseJson } from '../../base/json.ts';
import { onlyKeys, orText, validate } from '../../base/validate.ts';
import type { Project } from '../../project/project.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { oneLine, sentence } from '../../protocol/text.ts';
import builtIn from './built-in.json';

const MODES_DIR = '.claude/crew/modes';
const MAX_STAGES = 30;
const MAX_PARTS = 8;

const flag = z.optional(z.boolean());
const shaped = (pattern: RegExp, form: string) => z.string().check(z.regex(pattern, `must be ${form}`));
const list = <Item extends z.ZodMiniType>(item: Item, most: number) =>
  z.array(item).check(z.minLength(1), z.maxLength(most));
const object = <Shape extends z.core.$ZodLooseShape>(shape: Shape) => onlyKeys(shape, 'has no key');

const fullStage = object({
  persona: z.string(),
  document: z.optional(shaped(/^\w[\w.-]*\.md$/, 'a file name that ends in .md')),
  builds: flag,
  interface: flag,
  diff: flag,
  parts: z.optional(list(shaped(/^[a-z][a-z\d]{0,9}$/, 'a word of at most ten small letters'), MAX_PARTS)),
});
const stage = orText(fullStage, (persona) => ({ persona }));

/** A mode only orders and advises personas. It cannot run a command or raise a permission, so a repository may define modes. */
const schema = object({
  about: z._default(z.string(), ''),
  priority: z._default(z.number(), 0),
  outright: flag,
  personOnly: flag,
  guidance: z.optional(z.string()),
  triggers: z._default(z.array(shaped(/[\p{L}\p{N}]/u, 'some words')), []),
  iterations: z._default(z.int().check(z.gte(1), z.lte(LIMITS.iterations)), 1),
  folder: z._default(
    shaped(/^([\w-]+|\{name\})(\/([\w-]+|\{name\}))?$/, 'one or two plain names, of which one may be {name}'),
    '{name}',
  ),
  stages: list(stage, MAX_STAGES),
  fix: z.optional(list(stage, MAX_STAGES)),
}).check(
  z.refine(
    ({ stages, fix = [] }) => [...stages, ...fix].filter(({ builds }) => builds).length <= 1,
    'may have only one stage that builds',
  ),
  z.refine(({ stages }) => !stages[0]?.builds, 'needs a stage that names the files before the one that builds'),
);

export type Mode = z.infer<typeof schema> & { name: string };
export type Stage = Mode['stages'][number];

/** The built-in modes and the project's, by priority. A project's mode replaces a built-in mode of the same name. */
export function loadModes({ root }: Project): Mode[] {
  const modes = new Map(Object.entries(builtIn).map(([name, value]) => [name, { ...schema.parse(value), name }]));
  for (const file of namesIn(join(root, MODES_DIR)).filter((name) => /^[^.].*\.jsonc?$/i.test(name))) {
    const mode = readMode(join(root, MODES_DIR, file));
    modes.set(mode.name, mode);
  }
  return [...modes.values()].sort((a, b) => a.priority - b.priority);
}

export function modeNamed(modes: Mode[], name: string): Mode {
  const mode = modes.find((each) => each.name === kebab(name));
  if (mode) return mode;
  const names = modes.map((each) => each.name);
  throw new CrewError(`There is no mode "${oneLine(name, 40)}".${didYouMean(name, names)} Modes: ${names.join(', ')}.`);
}

function readMode(path: string): Mode {
  try {
    const data = validate(schema, parseLooseJson(readText(path) ?? '') ?? null);
    return { ...data, name: kebab(basename(path).replace(/\.\w+$/, '')) };
  } catch (error) {
    throw new CrewError(`Cannot use the mode ${path}: ${sentence(messageOf(error))}`);
  }
}

const kebab = (name: string) =>
  oneLine(name)
    .toLowerCase()
    .replace(/[\s_]+/g, '-');

/** The personas of a mode, in order. A persona that investigates and then builds is listed once. */
export function stagesOf({ stages }: Mode, hasInterface: boolean): string[] {
  const isRepeat = ({ builds, persona }: Stage, at: number) => builds && persona === stages[at - 1]?.persona;
  const shown = stages.filter((stage, at) => (hasInterface || !stage.interface) && !isRepeat(stage, at));
  return shown.map(({ persona }) => persona);
}
