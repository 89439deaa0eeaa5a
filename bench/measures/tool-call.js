import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { againstNode } from '../probes/commands.js';
import { asMember } from '../probes/member.js';

export default {
  figures: {
    time: "A member's `list` tool, in the server, ms",
    local: "A member's `board` tool, as a job, ms",
    start: "Connecting to a member's tools, ms",
  },
  crewOnly: true,
  run: (session) =>
    asMember(session, async () => {
      const { cwd, env } = session.sandbox;
      const relay = { command: '/bin/sh', args: [join(cwd, '.git/crew/members/ada/tools')], cwd, env };
      const withClient = async (use) => {
        const client = new Client({ name: 'bench', version: '1' });
        const started = performance.now();
        await client.connect(new StdioClientTransport(relay));
        return use(client, performance.now() - started).finally(() => client.close());
      };
      const { time: start } = await againstNode(session, 3, () => withClient(async (_, time) => time));
      return withClient(async (client) => ({
        start,
        local: (await againstNode(session, 10, () => timeCall(client, 'board', '001'))).time,
        ...(await againstNode(session, 20, () => timeCall(client, 'list', 'ada'))),
      }));
    }),
};

async function timeCall(client, name, expected) {
  const started = performance.now();
  const { content } = await client.callTool({ name, arguments: {} });
  if (!content[0].text.includes(expected)) throw new Error(`The tool said: ${content[0].text}`);
  return performance.now() - started;
}
