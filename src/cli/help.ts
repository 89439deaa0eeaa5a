import { flagOf, type Param } from '../protocol/declare.ts';
import { OPERATIONS, type OperationName, operation } from '../protocol/operations.ts';
import { table } from './format.ts';

export const LISTED = (Object.keys(OPERATIONS) as OperationName[]).filter((name) => !operation(name).hidden);

export function generalHelp(): string {
  const examples = [
    ['crew', 'Open the dashboard; F1 summons an agent, F12 is the menu'],
    ['crew summon flint --client codex', 'Start an agent without the dashboard'],
    ['crew message flint "Run the tests"', 'Tell it something, once it can listen'],
  ];
  return `crew runs many coding agents from one terminal.

Examples:
${table(examples, '  ')}
Commands:
${table(
  LISTED.map((name) => [name, operation(name).summary]),
  '  ',
)}
crew COMMAND --help explains one. Every command that reports takes --json.
Exit codes: 0 success, 1 a check or delivery failed, 2 bad usage or settings, 3 unreachable environment.
`;
}

export function commandHelp(name: OperationName): string {
  const { summary, examples = [] } = operation(name);
  const rows = paramRows(name);
  const sections = [
    `${summary}.\n`,
    examples.length > 0 && `Examples:\n${examples.map((line) => `  ${line}\n`).join('')}`,
    `Usage: ${usage(name)}\n`,
    table(rows, '  '),
  ];
  return sections.filter(Boolean).join('\n');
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
