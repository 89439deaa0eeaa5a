import type { ArgsOf, Operation } from './declare.ts';
import { LIMITS } from './limits.ts';
import { type MemberInfo, PERMISSIONS, STATES } from './members.ts';
import type { Delivery, MessageInfo } from './messages.ts';

const name = { type: 'string', positional: true, required: true, help: 'The member' } as const;
const id = { type: 'string', positional: true, required: true, help: 'Its id' } as const;
const client = { type: 'string', value: 'C', help: 'The agent client, or shell' } as const;
const timeout = { type: 'number', value: 'SECONDS', help: 'Give up after this long, with exit code 1' } as const;
const noResize = { type: 'boolean', help: 'Watch without changing the size of any pane' } as const;

/** Every operation, declared once. Parsing, checking, help, the palette and the manual all come from here. */
export const OPERATIONS = {
  dashboard: {
    summary: 'Open the dashboard',
    params: { noResize, leadClient: { ...client, help: 'Also summon the lead, on this client' } },
    examples: ['crew dashboard', 'crew dashboard --lead-client codex'],
    server: 'start',
    isView: true,
  },
  start: {
    summary: 'Summon the lead, who coordinates the crew',
    params: { client },
    examples: ['crew start --client claude'],
    server: 'start',
  },
  summon: {
    summary: 'Start a member: an agent client, a shell or any program',
    params: {
      name: { ...name, help: 'A name without spaces; letter case does not matter' },
      message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, help: 'Its first message' },
      client,
      model: { type: 'string', value: 'M', help: "The client's name for a model" },
      effort: { type: 'string', value: 'E', help: "The client's name for a level of effort" },
      permissions: { type: 'string', value: 'P', choices: PERMISSIONS, help: 'What it may do without asking' },
      cwd: { type: 'string', value: 'DIR', help: 'Where it works; the current folder by default' },
      slot: { type: 'number', value: 'N', help: 'Its place in the sidebar; the first free one by default' },
      command: { type: 'list', trailing: true, help: 'Run this program instead of a client' },
    },
    examples: [
      'crew summon flint "Fix the failing test" --client codex',
      'crew summon sh --client shell',
      'crew summon web -- npm run dev',
    ],
    server: 'start',
  },
  list: { summary: 'List the members and their states', params: {}, examples: ['crew list --json'], server: 'running' },
  attach: {
    summary: 'Show one member alone, full screen',
    params: { name, noResize },
    examples: ['crew attach flint'],
    server: 'running',
    isView: true,
  },
  screen: {
    summary: "Print a member's screen as plain text",
    params: {
      name,
      lines: { type: 'number', short: 'n', value: 'LINES', help: 'The last lines, from history if need be' },
      all: { type: 'boolean', help: 'Include all history' },
      output: { type: 'string', short: 'o', value: 'FILE', help: 'Write to a file' },
      noTrim: { type: 'boolean', help: 'Keep trailing spaces and blank lines' },
    },
    examples: ['crew screen flint -n 20', 'crew screen web --all -o web.log'],
    server: 'running',
  },
  keys: {
    summary: 'Type into a member: key names, or else text',
    params: { name, key: { type: 'list', positional: true, required: true, help: 'Such as Enter, ctrl+c or text' } },
    examples: ['crew keys sh "git status" Enter'],
    server: 'running',
    personOnly: true,
  },
  wait: {
    summary: 'Wait for a state or for text on the screen; by default, until idle with no mail waiting',
    params: {
      name,
      state: { type: 'string', value: 'S', choices: STATES, help: 'The state' },
      text: { type: 'string', value: 'REGEX', help: 'A JavaScript regular expression; ^ and $ match at lines' },
      timeout,
    },
    examples: ['crew wait flint --timeout 600', 'crew wait web --text "ready in \\d+ ms"'],
    server: 'running',
  },
  message: {
    summary: 'Send a message, which is typed when the recipient can safely take it',
    params: {
      target: { ...name, help: 'A member, several with commas, or all' },
      message: {
        type: 'string',
        positional: true,
        required: true,
        stdinLimit: LIMITS.messageBytes,
        help: 'The text, or - for standard input',
      },
      from: { type: 'string', value: 'LABEL', help: 'A label shown beside the true sender' },
      wait: { type: 'boolean', help: 'Return at the final status' },
      timeout: { ...timeout, help: 'Wait, but only this long; the message stays queued' },
      now: { type: 'boolean', help: 'Fail rather than queue' },
    },
    examples: ['crew message flint "Rebase on main" --wait', 'git diff | crew message all -'],
    server: 'running',
  },
  inbox: {
    summary: 'Show recent messages and their status',
    params: { count: { type: 'number', short: 'n', value: 'N', help: 'How many; 50 by default' } },
    server: 'stored',
  },
  cancel: { summary: 'Take back a queued message', params: { id }, server: 'stored' },
  resend: { summary: 'Send a failed or uncertain message again', params: { id }, server: 'running' },
  reset: {
    summary: "Clear a member's conversation and ask it to recall where it was",
    params: { name },
    server: 'running',
  },
  release: { summary: 'End a member and every process that it started', params: { name }, server: 'stored' },
  stop: { summary: 'End the server and all members', params: {}, server: 'running' },
  mission: { summary: 'Print the mission record', params: {}, server: 'none' },
  'mission set': {
    summary: 'Check and replace the mission record; {} deletes it',
    params: {
      value: {
        type: 'string',
        positional: true,
        required: true,
        stdinLimit: LIMITS.missionBytes,
        help: 'JSON, or - for standard input',
      },
    },
    examples: [`crew mission set '{"title":"Search","tasks":[{"text":"Index","active":true}]}'`],
    server: 'none',
  },
  doctor: { summary: 'Check the installation, the clients and the settings', params: {}, server: 'none' },
  'hook event': {
    summary: "Report a client's hook event, given on standard input",
    params: { event: { type: 'string', help: 'JSON' } },
    server: 'running',
    hidden: true,
  },
  answer: {
    summary: 'Settle an item in Needs you',
    params: { id, approve: { type: 'boolean', help: 'Approve a request' } },
    server: 'running',
    personOnly: true,
    hidden: true,
  },
  mute: {
    summary: 'Hold all messages for a minute, or stop holding them',
    params: {},
    server: 'running',
    personOnly: true,
    hidden: true,
  },
  interrupt: {
    summary: 'Send Esc to every working agent',
    params: {},
    server: 'running',
    personOnly: true,
    hidden: true,
  },
} as const satisfies Record<string, Operation>;

export type OperationName = keyof typeof OPERATIONS;
export type Args<Name extends OperationName> = ArgsOf<(typeof OPERATIONS)[Name]['params']>;

export type ServerOperation = {
  [Name in OperationName]: (typeof OPERATIONS)[Name]['server'] extends 'none' ? never : Name;
}[OperationName];

export interface Deliveries {
  deliveries: Delivery[];
}

/** What each operation returns, which `--json` prints. */
export interface Results {
  dashboard: { farewell: string };
  attach: { farewell: string };
  start: MemberInfo & Deliveries;
  summon: MemberInfo & Deliveries;
  list: MemberInfo[];
  screen: { name: string; text: string };
  keys: { name: string };
  wait: MemberInfo;
  message: Deliveries;
  inbox: MessageInfo[];
  cancel: Deliveries;
  resend: Deliveries;
  reset: Deliveries;
  release: { name: string };
  stop: { stopped: string[] };
  'hook event': { reply: string };
  answer: null;
  mute: { muted: boolean };
  interrupt: { interrupted: string[] };
}

export function isOperation(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}

export function operation(name: OperationName): Operation {
  return OPERATIONS[name];
}
