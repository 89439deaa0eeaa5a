// An MCP client of crew's tools.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { onTestFinished } from 'vitest';

/** The script that a member's client starts. */
export const relayOf = (box, member) => join(box.stateDir, 'members', member, 'tools');

/** Connects through a member's relay or, without a member, through `crew mcp`. */
export async function connect(box, { member, env, ...options } = {}) {
  const client = new Client({ name: 'test', version: '1' }, options);
  const [command, ...args] = member ? ['/bin/sh', relayOf(box, member)] : [process.execPath, box.script, 'mcp'];
  const place = { cwd: box.repo, env: { ...box.env, ...env }, stderr: 'ignore' };
  await client.connect(new StdioClientTransport({ command, args, ...place }));
  onTestFinished(() => client.close());
  const call = async (name, args = {}) => {
    const { content, isError } = await client.callTool({ name, arguments: args });
    return `${isError ? 'error: ' : ''}${content[0].text}`;
  };
  return { client, call };
}
