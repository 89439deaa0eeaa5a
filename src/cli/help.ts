import { flagOf, type Param } from '../protocol/declare.ts';
import { OPERATION_NAMES, type OperationName, operation } from '../protocol/operations.ts';
import { wrapText } from '../protocol/width.ts';
import { examplesOf } from './examples.ts';

export const LISTED = OPERATION_NAMES.filter((name) => !operation(name).hidden);

const FIRST: [command: string, does: string][] = [
  ['crew', 'Open the dashboard; F12 is its menu'],
  ['crew demo', 'Watch scripted agents; needs no account'],
  ['crew summon flint "Fix the bug"', 'Start an agent on a job'],
  ['crew message flint "Add a test"', 'Tell it more, once it can listen'],
  ['crew init', 'Set up tasks in this repository'],
  ['crew do "add a login page"', 'Put a team of specialists on a request'],
];

/** By a command's first word. One that is not named here comes last, under More. */
const TOPICS = {
  Members: 'dashboard summon start list attach screen keys wait role reset release clear stop resume watchdog',
  Messages: 'message inbox cancel resend mute',
  Reports: 'status digest events cost owners mission',
  Tasks: 'spec approve accept run board card diff comments reply close land retry reassign drop undo',
  Checks: 'gate scope review conflicts collisions preflight sync prove deploy',
  Pipelines: 'do modes runs proceed abandon second-opinion score',
  Planning: 'plan map graph taiga',
  Knowledge: 'persona skill harness kb communication workflow client-instructions',
  Crews: 'crews rename delete station register deregister',
  Setup: 'init demo doctor completion commands office prune uninstall',
  'For agents': 'done ask request-scope verdict hand-in spec-template log mcp hook commit-msg pre-commit',
};

const familyOf = (name: string) => name.split(' ')[0]!;
const summaries = (names: OperationName[]) => names.map((name) => [name, operation(name).summary]);

export function generalHelp(): string {
  const topics = byTopic().map(([topic, names]) => [topic, [...new Set(names.map(familyOf))].join(' ')]);
  return `crew runs many coding agents from one terminal.

Examples:
${columns(FIRST)}
Commands:
${columns(topics)}
crew COMMAND --help explains one, and crew commands says what each does.
`;
}

export function allCommands(): string {
  const topics = byTopic().map(([topic, names]) => `${topic}:\n${columns(summaries(names))}\n`);
  return `${topics.join('')}Every command that reports takes --json. Exit codes: 0 success, 1 a check or
delivery failed, 2 bad usage or settings, 3 unreachable environment.
`;
}

export function familyHelp(family: string): string {
  const names = LISTED.filter((name) => familyOf(name) === family);
  return `${exampleLines(names.map((name) => examplesOf(name)[0]!))}\nCommands:\n${columns(summaries(names))}`;
}

export function commandHelp(name: OperationName): string {
  const relatives = LISTED.filter((other) => other.startsWith(`${name} `));
  const sections = [
    `${wrap(`${operation(name).summary}.`, 0)}\n`,
    exampleLines(examplesOf(name)),
    `Usage: ${usage(name)}\n`,
    columns(paramRows(name)),
    relatives.length > 0 && `See also:\n${columns(summaries(relatives))}`,
  ];
  return sections.filter(Boolean).join('\n');
}

function byTopic(): [topic: string, names: OperationName[]][] {
  const topics = Object.entries(TOPICS).map(([topic, words]): [string, OperationName[]] => [
    topic,
    words.split(' ').flatMap((word) => LISTED.filter((name) => familyOf(name) === word)),
  ]);
  const others = LISTED.filter((name) => !topics.some(([, names]) => names.includes(name)));
  return others.length > 0 ? [...topics, ['More', others]] : topics;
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

/** Into a pipe, each entry stays on one line, for grep. */
function width(): number {
  return process.stdout.columns ? Math.min(process.stdout.columns, 100) : 1000;
}

export function usage(name: OperationName): string {
  const params = Object.entries(operation(name).params);
  const words = (isWanted: (param: Param) => unknown) =>
    params
      .filter(([, param]) => isWanted(param))
      .map(([key, param]) => (param.required ? spelling(key, param) : `[${spelling(key, param)}]`));
  const options = params.some(([, { positional, trailing }]) => !positional && !trailing) ? ['[OPTIONS]'] : [];
  return [
    'crew',
    name,
    ...words(({ positional }) => positional),
    ...options,
    ...words(({ trailing }) => trailing),
  ].join(' ');
}

export function paramRows(name: OperationName): string[][] {
  return Object.entries(operation(name).params).map(([key, param]) => [
    spelling(key, param),
    param.choices ? `${param.help}: ${param.choices.join(', ')}` : param.help,
  ]);
}

function spelling(key: string, { positional, trailing, type, short, value }: Param): string {
  const more = type === 'list' ? '…' : '';
  if (positional || trailing) return `${trailing ? '-- ' : ''}${key.toUpperCase()}${more}`;
  return `${short ? `-${short}, ` : ''}--${flagOf(key)}${value ? ` ${value}${more}` : ''}`;
}
