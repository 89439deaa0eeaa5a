import type { Bindings } from './actions.ts';
import type { Permissions } from './members.ts';

/** `command` alone changes how a built-in client starts. With patterns (regular expressions) it defines a new client. */
export interface ClientSettings {
  command?: string;
  idle?: string;
  working?: string;
  blocked?: string;
  limited?: string;
  /** The cursor's row when nothing has been typed. */
  emptyBox?: string;
  submitKey?: string;
  reset?: string;
  /** More words for the command, with {model}, {effort} or {briefing} in them. */
  model?: string;
  effort?: string;
  briefing?: string;
  resume?: string;
  /** Its model for each tier that a task can name. */
  models?: Record<string, string>;
  permissions?: Partial<Record<Permissions, string>>;
}

/** The MCP servers that a persona can ask for. */
export const SERVER_NAMES = ['playwright', 'figma'] as const;
export type ServerName = (typeof SERVER_NAMES)[number];

export interface Settings {
  /** The client of every summon that names none. */
  forcedClient: string | null;
  /** The reviewers' client when `crew run` names none. */
  reviewClient: string | null;
  permissions: Permissions;
  unaskedCommands: string[];
  mouse: boolean;
  bell: boolean;
  notifications: boolean;
  /** A shell command that notifies the person when no dashboard would. */
  notify: string | null;
  notifyTimeoutSeconds: number;
  /** After this long without a viewer, the dashboard opens on the digest. */
  awayMinutes: number;
  sleepMinutes: number | null;
  historyLines: number;
  keys: Bindings;
  clients: Record<string, ClientSettings>;
  /** For each, a command or a URL. */
  servers: Partial<Record<ServerName, string>>;
  watchdog: { timeoutSeconds: number; message: string };
}

export const DEFAULT_SETTINGS: Settings = {
  forcedClient: null,
  reviewClient: null,
  permissions: 'normal',
  unaskedCommands: [],
  mouse: true,
  bell: true,
  notifications: true,
  notify: null,
  notifyTimeoutSeconds: 30,
  awayMinutes: 5,
  sleepMinutes: 10,
  historyLines: 10_000,
  keys: {},
  clients: {},
  servers: {},
  watchdog: {
    timeoutSeconds: 600,
    message: 'You have been idle for a while. Check the mission and the members, and carry on if work remains.',
  },
};
