import { type Declaration, flagOf, type Param, type Params, TOPICS } from '../protocol/command.ts';
import { CrewError } from '../protocol/errors.ts';
import { didYouMean } from '../protocol/suggest.ts';
import { wrapText } from '../protocol/width.ts';
import { examplesOf } from './examples.ts';

const FIRST_STEPS: [command: string, does: string][] = [
  ['crew', 'Open the dashboard; F12 is its menu'],
  ['crew demo', 'Watch scripted agents; needs no account'],
  ['crew summon flint "Fix the bug"', 'Start an agent on a job'],
  ['crew message flint "Add a test"', 'Tell it more, once it can listen'],
  ['crew init', 'Set up tasks in this repository'],
  ['crew do "add a login page"', 'Put a team of specialists on a request'],
];

/** What other tools call our commands. By spelling alone, `task` would be taken for `ask`. */
const KNOWN_AS = new Map(
  Object.entries({ task: 'board', tasks: 'board', kill: 'release', new: 'summon', send: 'message' }),
);

type Named = [name: string, command: Declaration];

const familyOf = ([name]: Named) => name.split(' ')[0]!;
const summaries = (commands: Named[]) => commands.map(([name, { summary }]) => [name, summary]);

export class Help {
  readonly #all: Named[];
  /** The commands that help shows, by topic. */
  readonly listed: Named[];

  constructor(commands: Named[]) {
    this.#all = commands;
    this.listed = TOPICS.flatMap((wanted) => commands.filter(([, { topic }]) => topic === wanted));
  }

  /** For words that name no command. Throws unless they ask for help on all commands, or on a family of them. */
  forUnknown([word, next = '']: string[], wantsHelp: boolean): string {
    if (word === undefined) return this.#general();
    const family = this.listed.filter(([name]) => name.startsWith(`${word} `));
    if (family.length > 0 && (wantsHelp || ['--help', '-h'].includes(next)))
      return `${exampleLines(family.map((each) => examplesOf(...each)[0]!))}\nCommands:\n${columns(summaries(family))}`;
    if (family.length > 0)
      throw new CrewError(`Which one? There are: ${family.map(([name]) => `crew ${name}`).join(', ')}.`);
    const meant = didYouMean(KNOWN_AS.get(word) ?? word, this.listed.map(familyOf));
    throw new CrewError(`There is no command "${word}".${meant} See crew --help.`);
  }

  forCommand(name: string): string {
    const [, command] = this.#all.find(([each]) => each === name)!;
    const relatives = this.listed.filter(([other]) => other.startsWith(`${name} `));
    const sections = [
      `${wrap(`${command.summary}.`, 0)}\n`,
      exampleLines(examplesOf(name, command)),
      `Usage: ${usage(name, command.params)}\n`,
      columns(paramRows(command.params)),
      relatives.length > 0 && `See also:\n${columns(summaries(relatives))}`,
    ];
    return sections.filter(Boolean).join('\n');
  }

  forAll(): string {
    const topics = TOPICS.map((topic) => `${topic}:\n${columns(summaries(this.#under(topic)))}\n`);
    return `${topics.join('')}Every command that reports takes --json. Exit codes: 0 success, 1 a check or
delivery failed, 2 bad usage or settings, 3 unreachable environment.
`;
  }

  #general(): string {
    const topics = TOPICS.map((topic) => [topic, [...new Set(this.#under(topic).map(familyOf))].join(' ')]);
    return `crew runs many coding agents from one terminal.

Examples:
${columns(FIRST_STEPS)}
Commands:
${columns(topics)}
crew COMMAND --help explains one, and crew commands says what each does.
`;
  }

  #under(wanted: Declaration['topic']): Named[] {
    return this.listed.filter(([, { topic }]) => topic === wanted);
  }
}

function exampleLines(examples: readonly string[]): string {
  return `Examples:\n${examples.map((line) => `  ${line}\n`).join('')}`;
}

/** Terms and what they mean. In a narrow terminal, the meaning goes below its term. */
function columns(rows: string[][]): string {
  const indent = Math.max(...rows.map(([term]) => term!.length)) + 4;
  const row = ([term, text]: string[]) =>
    width() - indent < 28
      ? `  ${term}\n      ${wrap(text!, 6)}\n`
      : `  ${term!.padEnd(indent - 2)}${wrap(text!, indent)}\n`;
  return rows.map(row).join('');
}

function wrap(text: string, indent: number): string {
  return wrapText(text, Math.max(11, width() - indent))
    .map((row) => row.trim())
    .join(`\n${' '.repeat(indent)}`);
}

/** When the output is a pipe, each entry stays on one line, for grep. */
function width(): number {
  return process.stdout.columns ? Math.min(process.stdout.columns, 100) : 1000;
}

export function usage(name: string, declared: Params): string {
  const params = Object.entries(declared);
  const words = (place: 'positional' | 'trailing') =>
    params
      .filter(([, param]) => param[place])
      .map(([key, param]) => (param.required ? spelling(key, param) : `[${spelling(key, param)}]`));
  const options = params.some(([, { positional, trailing }]) => !positional && !trailing) ? ['[OPTIONS]'] : [];
  return ['crew', name, ...words('positional'), ...options, ...words('trailing')].join(' ');
}

export function paramRows(params: Params): string[][] {
  return Object.entries(params).map(([key, param]) => [
    spelling(key, param),
    param.choices ? `${param.help}: ${param.choices.join(', ')}` : param.help,
  ]);
}

function spelling(key: string, { positional, trailing, type, short, value }: Param): string {
  const more = type === 'list' ? '…' : '';
  if (positional || trailing) return `${trailing ? '-- ' : ''}${key.toUpperCase()}${more}`;
  return `${short ? `-${short}, ` : ''}--${flagOf(key)}${value ? ` ${value}${more}` : ''}`;
}
