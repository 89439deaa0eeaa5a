// The MCP servers that a persona asks for, such as Playwright's.
import { findProgram } from '../base/executables.ts';
import type { Adapter } from '../clients/adapter.ts';
import { wordsOf } from '../clients/custom.ts';
import type { Server } from '../clients/mcp.ts';
import type { Place } from '../clients/registry.ts';
import type { Permissions } from '../protocol/members.ts';
import type { ServerName } from '../protocol/settings.ts';
import { oneLine } from '../protocol/text.ts';
import type { Persona } from './records/personas.ts';

interface KnownServer {
  title: string;
  /** What runs when the settings name no command. A server without a default is optional. */
  defaultCommand?: string;
  remedy: string;
  /** The flags that keep the server's writes in its own folder. Only a server that writes files has them. */
  confine?(dir: string): string[];
  withheld: string[];
}

const KNOWN_SERVERS: Record<ServerName, KnownServer> = {
  playwright: {
    title: "Playwright's MCP server",
    defaultCommand: 'playwright-mcp --headless --isolated',
    remedy: 'run npm install -g @playwright/mcp, or set servers.playwright to its command',
    // The server saves files under the client's roots, which are the repository, unless told to ignore them.
    confine: (dir) => ['--ignore-roots', '--output-dir', dir, '--file-paths', 'absolute'],
    // Two names of the tool that runs any code in the server's process, outside every sandbox.
    withheld: ['browser_run_code_unsafe', 'browser_run_code'],
  },
  figma: { title: "Figma's MCP server", remedy: 'set servers.figma to its command or URL', withheld: [] },
};

/** Not every client can be told which folder to start a server in. */
const IN_FOLDER = ['/bin/sh', '-c', 'cd "$0" && exec "$@"'];

type Found = { url: string } | { command: string[] } | { fault: string };
type Resolved = [ServerName, Found];

/** The servers that a launch gets. `folderOf` makes the folder in which one runs and keeps its output. */
export function serversFor(
  persona: Persona,
  adapter: Adapter,
  place: Place,
  permissions: Permissions,
  folderOf: (name: ServerName) => string,
): Server[] {
  return resolveAll(persona, adapter, place, permissions).flatMap(([name, found]): Server | [] => {
    if ('fault' in found) return [];
    const { confine, withheld } = KNOWN_SERVERS[name];
    // The person may have given their client a server of the plain name, which some clients would prefer.
    const server = { name: `crew-${name}`, withheld };
    if ('url' in found) return { ...server, ...found };
    const dir = folderOf(name);
    return { ...server, command: [...IN_FOLDER, dir, ...found.command, ...(confine?.(dir) ?? [])] };
  });
}

/** A sentence for each server that the persona should have and will not get, with the remedy. */
export function missingServers(
  persona: Persona,
  adapter: Adapter,
  place: Place,
  permissions = persona.permissions,
): string[] {
  return resolveAll(persona, adapter, place, permissions).flatMap(([, found]) => ('fault' in found ? found.fault : []));
}

/** Where a server is on this machine. Undefined for an optional one that is not configured. */
export function findServer(name: ServerName, { env, cwd, settings }: Place): Found | undefined {
  const { title, defaultCommand, remedy } = KNOWN_SERVERS[name];
  const setting = settings.servers[name] ?? defaultCommand;
  if (setting === undefined) return undefined;
  if (/^https?:\/\//i.test(setting)) return { url: setting };
  const [program = '', ...args] = wordsOf(name, setting, 'server');
  const words = findProgram(program, env, cwd);
  if (words) return { command: [...words, ...args] };
  return { fault: `${title} is missing, as no executable "${oneLine(program)}" was found: ${remedy}.` };
}

function resolveAll(persona: Persona, adapter: Adapter, place: Place, permissions?: Permissions): Resolved[] {
  return (persona.servers ?? []).flatMap((name): Resolved[] => {
    const { title, remedy, confine } = KNOWN_SERVERS[name];
    const found = findServer(name, place);
    if (!found) return [];
    if (!adapter.takesServers) {
      const install = 'fault' in found ? `, and ${remedy}` : '';
      const fault = `crew cannot give ${title} to ${adapter.title}: choose another client, such as claude${install}.`;
      return [[name, { fault }]];
    }
    if (confine && 'url' in found && permissions === 'read-only') {
      const fault = `${title} is kept from a read-only member, since at a URL it could write in the repository: ${remedy}.`;
      return [[name, { fault }]];
    }
    return [[name, found]];
  });
}
