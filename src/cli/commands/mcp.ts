import { version } from '../../../package.json';
import { loadTools } from '../../commands/tools.ts';
import type { Command } from '../../protocol/command.ts';

/** A client runs this outside its shell's sandbox. */
export default {
  summary: "Serve the members' tools on standard input and output",
  topic: 'For agents',
  params: {},

  async perform() {
    // Loaded late, since help and completion load every command.
    const { fromJsonSchema, McpServer } = await import('@modelcontextprotocol/server');
    const { serveStdio } = await import('@modelcontextprotocol/server/stdio');
    const tools = await loadTools();
    serveStdio(() => {
      const server = new McpServer({ name: 'crew', version }, { capabilities: { tools: {} } });
      for (const { name, description, inputSchema, run } of tools) {
        const definition = { description, inputSchema: fromJsonSchema<Record<string, unknown>>(inputSchema) };
        server.registerTool(name, definition, async (args, context) => {
          const { text, isError } = await run(args, context.mcpReq.signal);
          return { content: [{ type: 'text', text }], isError };
        });
      }
      return server;
    });
    // The process ends by itself once the client has closed its input and the last call is over.
    return new Promise(() => {});
  },
} satisfies Command;
