// The members' tools for a client that crew has no adapter for. The server answers the other members itself.
import { createInterface } from 'node:readline';
import { loadTools } from '../../catalog/tools.ts';
import { McpServer } from '../../crew/tools/mcp-server.ts';
import { ownJob, watchOwnJob } from '../../crew/tools/own-job.ts';
import { ask } from '../../project/ask-server.ts';
import { findProject } from '../../project/project.ts';
import type { Command } from '../../protocol/command.ts';

/** A client runs this outside its shell's sandbox. */
export default {
  summary: "Serve the members' tools on standard input and output",
  topic: 'For agents',
  params: {},

  async perform() {
    const toolsOf = await loadTools();
    const server = new McpServer(
      () => toolsOf(ownJob()),
      () => void reportListing().catch(() => {}),
    );
    watchOwnJob(() => process.stdout.write(server.refresh() ?? ''));
    process.stdout.on('error', () => server.close());
    createInterface({ input: process.stdin })
      .on('line', async (line) => process.stdout.write((await server.answer(line)) ?? ''))
      .on('close', () => server.close());
    // The process ends by itself once the client has closed its input and the last call is over.
    return new Promise(() => {});
  },
} satisfies Command;

/** A member's relay falls back on this command, and the member's mail waits for its tools. */
async function reportListing(): Promise<void> {
  const { env } = process;
  if (!env.CREW_TOKEN) return;
  await ask(findProject(process.cwd(), env), { op: 'hook tools', args: {}, env }, { isRepeatable: true });
}
