import type { Operation } from '../declare.ts';
import { LIMITS } from '../limits.ts';
import { HARNESS_OPERATIONS } from './harness.ts';
import { MAP_OPERATIONS } from './maps.ts';
import { MEMORY_OPERATIONS } from './memory.ts';
import { OFFICE_OPERATIONS } from './office.ts';
import { count, name, person, yes } from './params.ts';
import { MODE_OPERATIONS } from './runs.ts';

const persona = { ...name, help: 'The persona' } as const;
const client = { ...name, help: 'The client' } as const;
const force = (help: string) => ({ type: 'boolean', help }) as const;
const dryRun = force('Only say what would be removed');
const local = { server: 'none' } as const;

/** These need only files. */
export const RECORD_OPERATIONS = {
  ...MODE_OPERATIONS,
  mission: { summary: 'Print the mission record', params: {}, ...local, isTool: true },
  'mission set': {
    summary: 'Check and replace the mission record; {} deletes it',
    params: {
      value: {
        type: 'string',
        positional: true,
        required: true,
        stdinLimit: LIMITS.missionBytes,
        isPiped: true,
        help: 'JSON: title, optional status, and tasks or lanes of {text, owner, artifact, active, done, tasks}',
      },
    },
    examples: [`crew mission set '{"title":"Search","tasks":[{"text":"Index","active":true}]}'`],
    ...local,
    isTool: true,
  },
  'mission history': { summary: 'List the versions of the mission, the newest first', params: { count }, ...local },
  'mission restore': {
    summary: 'Bring back an earlier version of the mission',
    params: {
      version: { type: 'number', positional: true, help: 'From mission history; by default the one before this' },
    },
    ...local,
  },
  kb: {
    summary: 'Search the personas, the records, .crew/kb and the mail-board',
    params: { query: { type: 'list', positional: true, required: true, help: 'Words that must all occur' } },
    ...local,
    isTool: true,
  },
  'persona list': { summary: 'List the personas', params: {}, ...local, isTool: true },
  'persona show': { summary: 'Print a persona', params: { name: persona }, ...local },
  'persona add': {
    summary: 'Write a new persona in your editor, or take it from a pipe',
    params: { name: persona },
    ...person,
  },
  'persona edit': {
    summary: 'Change a persona in your editor, or replace it from a pipe',
    params: { name: persona },
    ...person,
  },
  'persona export': {
    summary: "Print a persona's file, to share it",
    params: { name: persona },
    examples: ['crew persona export reviewer > reviewer.md'],
    ...local,
  },
  'persona import': {
    summary: 'Add a persona from a Markdown file, such as a Claude Code agent file',
    params: {
      file: { ...name, help: 'The file, a folder of them, or -' },
      force: force('Replace a persona of the same name'),
    },
    examples: ['crew persona import .claude/agents/reviewer.md'],
    ...person,
  },
  'persona delete': { summary: 'Delete a persona, keeping a backup', params: { name: persona }, ...person },
  'skill list': {
    summary: 'List the skills: instructions for the task loop, planning and the roles',
    params: {},
    ...local,
    isTool: true,
  },
  'skill show': {
    summary: 'Print a skill, to follow it',
    params: { name: { ...name, help: 'The skill' } },
    examples: ['crew skill show spec'],
    ...local,
    isTool: true,
  },
  'communication show': { summary: 'Print how members are told to talk', params: {}, ...local },
  'communication edit': { summary: 'Change how members are told to talk', params: {}, ...person },
  'workflow show': { summary: 'Print how members are told to work', params: {}, ...local },
  'workflow edit': { summary: 'Change how members are told to work', params: {}, ...person },
  'workflow reset': { summary: "Go back to crew's own workflow, keeping a backup", params: {}, ...person },
  'client-instructions show': { summary: 'Print what members on one client are told', params: { client }, ...local },
  'client-instructions edit': { summary: 'Change what members on one client are told', params: { client }, ...person },
  init: {
    summary: 'Set up the task loop in this repository, name the crew, and write its templates',
    params: {
      name: { ...name, required: false, help: "The crew's name; its folder's by default" },
      force: force('Refresh templates that you have changed, keeping backups'),
      global: force('Only put the git hooks in the template that git gives each new clone'),
      list: force('List the sections'),
      only: { type: 'list', value: 'S', help: 'Install only these sections' },
      without: { type: 'list', value: 'S', help: 'Leave these sections out' },
      yes,
    },
    examples: ['crew init', 'crew init --without hooks'],
    ...person,
  },
  ...HARNESS_OPERATIONS,
  ...OFFICE_OPERATIONS,
  ...MAP_OPERATIONS,
  ...MEMORY_OPERATIONS,
  uninstall: {
    summary: 'Undo what init and office install did to git and to Claude Code; tasks and branches stay',
    params: { global: force('Undo init --global'), dryRun },
    ...person,
  },
  prune: {
    summary: 'Remove the worktrees and branches whose work has all landed, and offer to delete old saves',
    params: {
      dryRun,
      days: { type: 'number', value: 'N', help: 'The age from which a save is old; 14 by default' },
      yes,
    },
    ...person,
  },
  delete: {
    summary: 'Forget a crew, so that no address reaches it; none of its files is deleted',
    params: {
      crew: { ...name, help: 'STATION:CREW; localhost is this machine' },
      force: force('Stop it first if it is running'),
      yes,
    },
    ...person,
  },
  demo: { summary: 'Watch a scripted crew take two tasks through the loop; needs no account', params: {}, ...person },
  mcp: { summary: "Serve the members' tools on standard input and output", params: {}, ...local },
  commands: { summary: 'List every command, with what it does', params: {}, ...local },
  completion: {
    summary: "Print a shell's script for completing commands, options, members and tasks",
    params: { shell: { ...name, choices: ['bash', 'zsh', 'fish'], help: 'The shell' } },
    examples: [
      `echo 'eval "$(crew completion bash)"' >> ~/.bashrc`,
      `echo 'eval "$(crew completion zsh)"' >> ~/.zshrc`,
      'crew completion fish > ~/.config/fish/completions/crew.fish',
    ],
    ...local,
  },
  complete: {
    summary: 'List what the last word could become',
    params: { word: { type: 'list', trailing: true, help: 'The words so far' } },
    ...local,
    hidden: true,
  },
  doctor: { summary: 'Check the installation, the clients and the settings', params: {}, ...local },
} as const satisfies Record<string, Operation>;

export interface Finding {
  path: string;
  line: number;
  text: string;
}
