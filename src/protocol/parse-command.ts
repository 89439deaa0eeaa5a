import { type ParseArgsConfig, parseArgs } from 'node:util';
import { flagOf, type Param, type Params } from './command.ts';
import { CrewError } from './errors.ts';
import { didYouMean } from './suggest.ts';

interface CommandLine {
  args: Record<string, unknown>;
  json: boolean;
  help: boolean;
}

const SWITCH: Param = { type: 'boolean', help: '' };
/** Every command takes these. */
const COMMON = { json: SWITCH, help: { ...SWITCH, short: 'h' }, yes: { ...SWITCH, short: 'y' } };

/** The command that a line begins with, which may have two words, and the words after it. */
export function splitName(words: string[], names: string[]): { name: string; rest: string[] } | undefined {
  const second = words.findIndex((word, index) => index > 0 && word !== '--json');
  const name = [`${words[0]} ${words[second]}`, words[0] ?? ''].find((each) => names.includes(each));
  if (!name) return undefined;
  return { name, rest: words.filter((_, index) => index > 0 && !(index === second && name.includes(' '))) };
}

/** Reads the words after a command's name, from the shell or from the palette. */
export function parseArguments(command: string, declared: Params, rest: string[]): CommandLine {
  const params: [string, Param][] = Object.entries({ ...COMMON, ...declared });
  const flags = new Map(
    params.filter(([, p]) => !p.positional && !p.trailing).map((entry) => [flagOf(entry[0]), entry]),
  );
  const options: ParseArgsConfig['options'] = {};
  for (const [flag, [, { type, short }]] of flags) {
    options[flag] = { type: type === 'boolean' ? type : 'string', ...(short && { short }) };
  }
  // Prose that begins with a dash, such as a list, is no option. A NUL, which no argument can hold, hides the dash.
  const masked = rest.map((word) => (/^-[^=]*\s|^-\d/.test(word) ? `\0${word}` : word));
  const { tokens } = parseArgs({ args: masked, options, strict: false, tokens: true });

  const args: Record<string, unknown> = {};
  const fail = (problem: string) => new CrewError(`${problem} See crew ${command} --help.`);
  const positionals = params.filter(([, param]) => param.positional);
  const trailing = params.find(([, param]) => param.trailing);
  let openList: [string, Param] | undefined;
  for (const token of tokens) {
    if (token.kind === 'option-terminator') {
      openList = undefined;
      if (!trailing) continue;
      args[trailing[0]] = rest.slice(token.index + 1);
      break;
    }
    const value = token.value?.replace(/^\0/, '');
    let target: [string, Param] | undefined;
    if (token.kind === 'option') {
      target = flags.get(token.name);
      const known = [...flags.keys()].map((flag) => `--${flag}`);
      if (!target) throw fail(`There is no option ${token.rawName}.${didYouMean(token.rawName, known)}`);
      const isMissing = value === undefined || (!token.inlineValue && value.startsWith('--'));
      if (target[1].type !== 'boolean' && isMissing) throw fail(`${token.rawName} needs a value.`);
      if (target[1].type === 'boolean' && value !== undefined) throw fail(`${token.rawName} takes no value.`);
      openList = target[1].type === 'list' ? target : undefined;
    } else {
      target = openList ?? (positionals[0]?.[1].type === 'list' ? positionals[0] : positionals.shift());
      if (!target) throw fail(`"${value}" is one argument too many; put quotes around text with spaces.`);
    }
    args[target[0]] = readValue(target, value ?? '', args[target[0]]);
  }
  const { json, help, yes, ...own } = args;
  return { args: 'yes' in declared ? { ...own, yes } : own, json: Boolean(json), help: Boolean(help) };
}

export function checkRequired(command: string, params: Params, args: Record<string, unknown>): void {
  for (const [name, param] of Object.entries(params)) {
    if (param.required && args[name] === undefined)
      throw new CrewError(`${command} needs ${labelOf(name, param)}. For an example, see crew ${command} --help.`);
  }
}

const labelOf = (name: string, { positional }: Param) => (positional ? name.toUpperCase() : `--${flagOf(name)}`);

function readValue([name, param]: [string, Param], text: string, earlier: unknown): unknown {
  const { type, choices } = param;
  const label = labelOf(name, param);
  if (type === 'boolean') return true;
  if (type === 'list') return [...((earlier as string[] | undefined) ?? []), text];
  if (type === 'records') return readJson(label, text);
  if (type === 'number') {
    if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw new CrewError(`${label} takes a number from 0 up, not "${text}".`);
    return Number(text);
  }
  if (!choices) return text;
  if (choices.includes(text.toLowerCase())) return text.toLowerCase();
  throw new CrewError(`${label} is one of ${choices.join(', ')}; not "${text}".`);
}

function readJson(label: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new CrewError(`${label} takes a list in JSON, such as '[{"title": "…"}]'.`);
  }
}
