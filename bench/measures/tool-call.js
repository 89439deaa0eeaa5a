import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { againstNode } from '../probes/commands.js';
import { asMember } from '../probes/member.js';

export default {
  figures: { time: "A member's `list` tool, through `crew mcp`, ms", start: 'Starting `crew mcp`, ms' },
  crewOnly: true,
  run: (session) =>
    asMember(session, async () => {
      const [command, ...args] = session.driver.command('mcp');
      const { cwd, env } = session.sandbox;
      const withClient = async (use) => {
        const client = new Client({ name: 'bench', version: '1' });
        const started = performance.now();
        await client.connect(new StdioClientTransport({ command, args, cwd, env }));
        return use(client, performance.now() - started).finally(() => client.close());
      };
      const { time: start } = await againstNode(session, 3, () => withClient(async (_, time) => time));
      return withClient(async (client) => ({ start, ...(await againstNode(session, 20, () => timeCall(client))) }));
    }),
};

async function timeCall(client) {
  const started = performance.now();
  const { content } = await client.callTool({ name: 'list', arguments: {} });
  if (!content[0].text.includes('ada')) throw new Error(`The tool said: ${content[0].text}`);
  return performance.now() - started;
}
