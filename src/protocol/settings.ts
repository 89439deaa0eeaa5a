import type { Bindings } from './actions.ts';
import type { Permissions } from './members.ts';

export interface Settings {
  /** The client of every summon that names none. */
  forcedClient: string | null;
  permissions: Permissions;
  mouse: boolean;
  bell: boolean;
  notifications: boolean;
  historyLines: number;
  keys: Bindings;
  clients: Record<string, { command?: string }>;
}

export const DEFAULT_SETTINGS: Settings = {
  forcedClient: null,
  permissions: 'normal',
  mouse: true,
  bell: true,
  notifications: true,
  historyLines: 10_000,
  keys: {},
  clients: {},
};
