import type { ClientSettings, ServerName, Settings } from './settings.ts';

type SettingPath =
  | Exclude<keyof Settings, 'watchdog' | 'servers' | 'clients'>
  | `watchdog.${keyof Settings['watchdog']}`
  | `servers.${ServerName}`
  | `clients.NAME.${keyof ClientSettings}`;

/** For the manual and the settings dialog. A setting without a line here does not compile. */
export const SETTING_HELP: Record<SettingPath, string> = {
  forcedClient: "The client of a summon that names none. It outranks a persona's",
  reviewClient:
    "The client of a task's reviewers when crew run names none: a client, `person`, or by default `same` as the worker",
  permissions: 'What a new agent may do without asking: read-only, strict, normal or trust',
  unaskedCommands: 'The first words of more commands that members in your own checkout run unasked and unconfined',
  mouse: 'Whether crew takes the mouse',
  bell: "Whether a new need rings the terminal's bell",
  notifications: 'Whether a new need or a finished turn raises a desktop notification',
  notify: 'A shell command that tells you when no dashboard would',
  notifyTimeoutSeconds: 'After this long, that command is ended and counts as failed',
  awayMinutes: 'After this long without a viewer, the dashboard opens on a digest',
  sleepMinutes: 'How long a worker that only waits for you stays awake. With null, none falls asleep by itself',
  historyLines: 'How far back a new member can be scrolled',
  keys: "An action's name and its key or keys. A key that you bind is taken from its default action",
  'watchdog.timeoutSeconds': 'How long the lead may be idle before the watchdog nudges it',
  'watchdog.message': 'What the watchdog says',
  'servers.playwright': "The command or URL of Playwright's MCP server, for personas that ask for it",
  'servers.figma': "The same for Figma's",
  'clients.NAME.command': "The command that starts a client, split like a shell's words but never run by a shell",
  'clients.NAME.models': "The client's model for each tier that a task can name",
  'clients.NAME.blocked': 'Your own client: a pattern for an open dialog',
  'clients.NAME.working': 'Your own client: a pattern for a turn under way',
  'clients.NAME.idle': 'Your own client: a pattern for its prompt',
  'clients.NAME.limited': 'Your own client: a pattern for its notice of a usage limit',
  'clients.NAME.emptyBox': "Your own client: a pattern for the cursor's row when nothing is typed",
  'clients.NAME.submitKey': 'Your own client: the key that sends a message',
  'clients.NAME.reset': 'Your own client: what to type for a new conversation',
  'clients.NAME.model': 'Your own client: arguments that choose {model}',
  'clients.NAME.effort': 'Your own client: arguments that choose {effort}',
  'clients.NAME.briefing': 'Your own client: arguments that give it the file {briefing}',
  'clients.NAME.resume': 'Your own client: arguments that continue its conversation',
  'clients.NAME.permissions': 'Your own client: arguments for each level of permissions',
};
