// `crew mcp`: the members' tools on standard input and output. A client runs this outside its shell's sandbox.
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { version } from '../../package.json';
import { TOOLS } from './tools.ts';

serveStdio(() => {
  const server = new McpServer({ name: 'crew', version }, { capabilities: { tools: {} } });
  for (const { name, description, inputSchema, run } of TOOLS) {
    server.registerTool(
      name,
      { description, inputSchema: fromJsonSchema<Record<string, unknown>>(inputSchema) },
      async (args, context) => {
        const { text, isError } = await run(args, context.mcpReq.signal);
        return { content: [{ type: 'text', text }], isError };
      },
    );
  }
  return server;
});
