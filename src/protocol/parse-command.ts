import { type ParseArgsConfig, parseArgs } from 'node:util';
import { flagOf, type Param } from './declare.ts';
import { CrewError } from './errors.ts';
import { isOperation, OPERATION_NAMES, type OperationName, operation } from './operations.ts';
import { didYouMean } from './suggest.ts';

export interface Command {
  op: OperationName;
  args: Record<string, unknown>;
  json: boolean;
  help: boolean;
  /** Help was asked for on all the commands that begin with this word. */
  family?: string;
}

const SWITCH: Param = { type: 'boolean', help: '' };
/** Every command takes these. */
const COMMON = { json: SWITCH, help: { ...SWITCH, short: 'h' }, yes: { ...SWITCH, short: 'y' } };

/** What other tools call our commands. By spelling alone, `task` would be taken for `ask`. */
const KNOWN_AS = new Map(
  Object.entries({ task: 'board', tasks: 'board', kill: 'release', new: 'summon', merge: 'close', send: 'message' }),
);

/** Reads a command line, from the shell or from the palette. */
export function parseCommand(words: string[]): Command {
  const second = words.findIndex((word, index) => index > 0 && word !== '--json');
  const op = [`${words[0]} ${words[second]}`, words[0] ?? ''].find(isOperation);
  if (!op) {
    const known = OPERATION_NAMES.filter((name) => !operation(name).hidden);
    const family = known.filter((name) => name.startsWith(`${words[0]} `));
    if (family[0] && ['--help', '-h'].includes(words[1] ?? ''))
      return { op: family[0], args: {}, json: false, help: true, family: words[0] };
    if (family.length > 0) throw new CrewError(`Which one? There are: crew ${family.join(', crew ')}.`);
    const meant = didYouMean(
      KNOWN_AS.get(words[0]!) ?? words[0] ?? '',
      known.map((name) => name.split(' ')[0]!),
    );
    throw new CrewError(`There is no command "${words[0]}".${meant} See crew --help.`);
  }
  const params: [string, Param][] = Object.entries({ ...COMMON, ...operation(op).params });
  const flags = new Map(
    params.filter(([, p]) => !p.positional && !p.trailing).map((entry) => [flagOf(entry[0]), entry]),
  );
  const options: ParseArgsConfig['options'] = {};
  for (const [flag, [, { type, short }]] of flags) {
    options[flag] = { type: type === 'boolean' ? type : 'string', ...(short && { short }) };
  }
  const rest = words.filter((_, index) => index > 0 && !(index === second && op.includes(' ')));
  // Prose that begins with a dash, such as a list, is no option. A NUL, which no argument can hold, hides the dash.
  const masked = rest.map((word) => (/^-[^=]*\s|^-\d/.test(word) ? `\0${word}` : word));
  const { tokens } = parseArgs({ args: masked, options, strict: false, tokens: true });

  const args: Record<string, unknown> = {};
  const fail = (problem: string) => new CrewError(`${problem} See crew ${op} --help.`);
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
  return { op, args: 'yes' in operation(op).params ? { ...own, yes } : own, json: Boolean(json), help: Boolean(help) };
}

export function checkRequired({ op, args }: Pick<Command, 'op' | 'args'>): void {
  for (const [name, { required, positional }] of Object.entries(operation(op).params)) {
    if (required && args[name] === undefined) {
      const label = positional ? name.toUpperCase() : `--${flagOf(name)}`;
      throw new CrewError(`${op} needs ${label}. For an example, see crew ${op} --help.`);
    }
  }
}

function readValue([name, { type, choices, positional }]: [string, Param], text: string, earlier: unknown): unknown {
  const label = positional ? name.toUpperCase() : `--${flagOf(name)}`;
  if (type === 'boolean') return true;
  if (type === 'list') return [...((earlier as string[] | undefined) ?? []), text];
  if (type === 'number') {
    if (!/^(\d+\.?\d*|\.\d+)$/.test(text)) throw new CrewError(`${label} takes a number from 0 up, not "${text}".`);
    return Number(text);
  }
  if (!choices) return text;
  if (choices.includes(text.toLowerCase())) return text.toLowerCase();
  throw new CrewError(`${label} is one of ${choices.join(', ')}; not "${text}".`);
}
