import { SERVER_NAMES } from '../protocol/settings.ts';

/** An MCP server for one launch. Its tools run without asking at every level, except the `withheld` ones, which never run. */
export type Server = { name: string; withheld: string[] } & ({ command: string[] } | { url: string });

export const crewServer = (relay: string[]): Server => ({ name: 'crew', command: relay, withheld: [] });

/** A server's entry under `mcpServers`, in the form that Claude Code, Gemini CLI and pi share. */
export function mcpEntry(server: Server): object {
  if ('url' in server) return { type: 'http', url: server.url };
  const [command, ...args] = server.command;
  return { command, args };
}

/** Whether a tool is crew's, or of a server that crew adds, given what the client puts before and after a server's name. */
export function isCrewTool(tool: string, before: string, after: string): boolean {
  return new RegExp(`^${before}crew([-_](${SERVER_NAMES.join('|')}))?${after}`).test(tool);
}

/** Whether a tool is one that the servers offer, given what the client puts before the names of a server's tools. */
export function isServerTool(tool: string, servers: Server[], prefixOf: (server: Server) => string): boolean {
  return servers.some((server) => {
    const prefix = prefixOf(server);
    return tool.startsWith(prefix) && !server.withheld.includes(tool.slice(prefix.length));
  });
}
