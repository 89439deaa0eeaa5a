// `crew complete`, which the scripts of `crew completion` call on each Tab.
import { agentClients } from '../../clients/registry.ts';
import { loadPersonas } from '../../crew/records/personas.ts';
import { Records } from '../../crew/records/records.ts';
import { SKILL_NAMES } from '../../crew/records/skills.ts';
import { Roster } from '../../crew/roster.ts';
import { loadModes } from '../../mission/modes/modes.ts';
import { findProject, type Project } from '../../project/project.ts';
import { readSettings, settingsFiles } from '../../project/settings.ts';
import { type Command, type Declaration, flagOf, type Param, type Subject } from '../../protocol/command.ts';
import { ROLES } from '../../protocol/members.ts';
import { oneLine } from '../../protocol/text.ts';
import { listTasks, openRepository } from '../../tasks/task.ts';
import { subjectOf } from '../subjects.ts';

type Candidate = [word: string, about?: string];
type Commands = Map<string, Declaration>;
type Argument = [key: string, param: Param];

/** This answer tells the shell to complete a path by itself. */
const PATH = '<path>';
/** A shell inserts a candidate without quoting it, and some candidates come from the repository's files. */
const IS_HARMLESS = /^[\p{L}\p{N}_.,:=@+-]+$/u;

const members = ({ stateDir }: Project): Candidate[] =>
  new Roster(stateDir).entries.map(({ name, client }) => [name, client]);

/** The candidates are read from files only, so that a Tab neither starts a server nor waits for one. */
const KNOWN: Record<Subject, (project: Project) => Candidate[]> = {
  member: members,
  target: (project) => [...members(project), ['all', 'every agent']],
  task: (project) => listTasks(openRepository(project)).tasks.map(({ id, terms }) => [id, terms.title]),
  client: (project) => [
    ...agentClients(readSettings(settingsFiles(project, process.env))).map(
      ({ name, title }): Candidate => [name, title],
    ),
    ['shell'],
  ],
  role: () => ROLES.map((role) => [role]),
  persona: () => loadPersonas(new Records(process.env)).personas.map(({ name, description }) => [name, description]),
  skill: () => SKILL_NAMES.map((name) => [name]),
  mode: (project) => loadModes(project).map(({ name, about }) => [name, about]),
  path: () => [[PATH]],
};

export default {
  summary: 'List what the last word could become',
  params: { word: { type: 'list', trailing: true, help: 'The words so far' } },
  perform: async ({ word = [] }, { commands }) => ({ out: complete(word as string[], new Map(await commands!())) }),
} satisfies Command;

/** What the last of a command line's words could become: a line for each, with a tab before its description. */
function complete(words: string[], commands: Commands): string {
  const typed = words.at(-1) ?? '';
  const found = candidates(words.slice(0, -1), typed, commands);
  if (found[0]?.[0].endsWith(PATH)) return `${PATH}\n`;
  return found
    .filter(([word]) => word.startsWith(typed) && IS_HARMLESS.test(word))
    .map(([word, about]) => `${word}${about ? `\t${oneLine(about, 100)}` : ''}\n`)
    .join('');
}

function candidates(before: string[], typed: string, commands: Commands): Candidate[] {
  const [first, second] = before;
  if (first === 'help') return commandsAfter(before.slice(1), commands);
  const op =
    first === undefined && typed.startsWith('-')
      ? 'dashboard'
      : [`${first} ${second}`, first ?? ''].find((name) => commands.has(name));
  if (!op) return commandsAfter(before, commands);
  const rest = before.slice(op.split(' ').length);
  if (rest.includes('--')) return [[PATH]];
  const params = Object.entries(commands.get(op)!.params);
  const [, flag] = /^(--[^=]+)=/.exec(typed) ?? [];
  if (flag) return valuesOf(optionOf(params, flag)).map(([word, about]) => [`${flag}=${word}`, about]);
  if (!typed.startsWith('-')) return [...commandsAfter(before, commands), ...valuesOf(nextArgument(params, rest))];
  const options = params.filter(([, { positional, trailing }]) => !positional && !trailing);
  return [
    ...options.map(([key, { help }]): Candidate => [`--${flagOf(key)}`, help]),
    ['--json', 'Print the result as JSON'],
    ['--help', 'Explain this command'],
  ];
}

/** The next word of each command that begins with these. */
function commandsAfter(before: string[], commands: Commands): Candidate[] {
  const found = [...commands].flatMap(([name, { topic, summary }]): [string, string][] => {
    const words = name.split(' ');
    const next = before.every((word, index) => word === words[index]) && words[before.length];
    return next && topic ? [[next, summary]] : [];
  });
  return [...new Map(found.toReversed())].reverse();
}

function optionOf(params: Argument[], word: string): Argument | undefined {
  return params.find(([key, { positional, short }]) => !positional && [`--${flagOf(key)}`, `-${short}`].includes(word));
}

/** The argument that one more word would go to. */
function nextArgument(params: Argument[], words: string[]): Argument | undefined {
  const positionals = params.filter(([, { positional }]) => positional);
  let open: Argument | undefined;
  for (const word of words) {
    if (/^-./.test(word)) {
      const option = optionOf(params, word);
      open = option?.[1].type === 'boolean' ? undefined : option;
    } else if (open) open = open[1].type === 'list' ? open : undefined;
    else if (positionals[0]?.[1].type !== 'list') positionals.shift();
  }
  return open ?? positionals[0];
}

function valuesOf(argument: Argument | undefined): Candidate[] {
  if (!argument) return [];
  const [key, param] = argument;
  if (param.choices) return param.choices.map((choice) => [choice]);
  const subject = subjectOf(key, param);
  return subject ? KNOWN[subject](findProject(process.cwd(), process.env)) : [];
}
