import type { Operation } from '../declare.ts';
import { type MemberInfo, STATES } from '../members.ts';
import type { Texts } from '../outcome.ts';
import { client, name, timeout } from './params.ts';

const noResize = { type: 'boolean', help: 'Watch without changing the size of any pane' } as const;

export const PANE_OPERATIONS = {
  dashboard: {
    summary: 'Open the dashboard',
    params: { noResize, leadClient: { ...client, help: 'Also summon the lead, on this client' } },
    examples: ['crew dashboard', 'crew dashboard --lead-client codex'],
    server: 'start',
    isView: true,
  },
  attach: {
    summary: 'Show one member alone, full screen',
    params: { name: { ...name, help: 'The member, or [HOST:]CREW:MEMBER; another host is reached by ssh' }, noResize },
    examples: ['crew attach flint', 'crew attach buildbox:atlas:flint'],
    server: 'running',
    isView: true,
  },
  screen: {
    summary: "Print a member's screen as plain text",
    params: {
      name,
      lines: { type: 'number', short: 'n', value: 'LINES', help: 'The last lines, from history if need be' },
      all: { type: 'boolean', notForTools: true, help: 'Include all history' },
      output: { type: 'string', short: 'o', value: 'FILE', notForTools: true, help: 'Write to a file' },
      noTrim: { type: 'boolean', notForTools: true, help: 'Keep trailing spaces and blank lines' },
    },
    examples: ['crew screen flint -n 20', 'crew screen web --all -o web.log'],
    server: 'running',
    isTool: true,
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
    isTool: true,
  },
} as const satisfies Record<string, Operation>;

/** How a view ends. */
export interface Parting {
  farewell: string;
  /** The crew that gets the terminal next, and the id of the need to go to there. */
  next?: { crew: { name: string; root: string; stateDir: string; sharedDir: string }; need?: string };
}

export interface PaneResults {
  dashboard: Parting;
  attach: Parting;
  screen: { name: string; text: string };
  keys: { name: string };
  wait: MemberInfo;
}

const farewell = (result: { farewell: string }) => ({ note: result.farewell });

export const PANE_TEXTS: Texts<PaneResults> = {
  dashboard: farewell,
  attach: farewell,
  screen: ({ text }) => ({ out: text }),
  wait: ({ name, state, outcome, detail }) => ({
    note: outcome === 'failed' ? `${name} is ${state}, but its turn failed${detail ? `: ${detail}` : '.'}` : undefined,
  }),
};
