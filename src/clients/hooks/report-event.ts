import { print, readStdin, warn } from '../../base/stdio.ts';
import { ask } from '../../project/ask-server.ts';
import { findProject } from '../../project/project.ts';
import { EXIT, messageOf } from '../../protocol/errors.ts';

/** How much of a command's output is searched for what the sandbox has refused. */
export const OUTPUT_END = 8000;
const MAX_INPUT_BYTES = 256 * 1024 * 1024;
/** File contents and tool output, which can be large and which crew does not look at. */
const BULKY = ['tool_response', 'content', 'old_string', 'new_string', 'last_assistant_message', 'prompt_response'];

/** `crew hook event`: the event is on standard input, and the answer goes to standard output. */
export async function reportHookEvent(send = sendHookEvent): Promise<void> {
  try {
    const event = JSON.parse(readStdin(MAX_INPUT_BYTES));
    print(withWholeInput((await send({ ...event, output_end: outputEnd(event) })) ?? '', event.tool_input));
  } catch (error) {
    warn(`crew: ${messageOf(error)}`);
    // Never exit code 2, which would also refuse a prompt. The guard's shell command turns a failure into 2 by itself.
    process.exitCode = EXIT.failed;
  }
}

/** Returns the server's answer in the client's form, which may be empty. Undefined when no server knows the member. */
export async function sendHookEvent(fields: object): Promise<string | undefined> {
  const event = JSON.stringify(fields, (name, value) => (BULKY.includes(name) ? undefined : value));
  const question = { op: 'hook event', args: { event }, env: process.env } as const;
  const answer = await ask<{ reply: string | null }>(findProject(process.cwd(), process.env), question, {
    isRepeatable: true,
  });
  return answer?.result.reply ?? undefined;
}

/** The server gives only the fields that it has changed, since it never gets the bulky ones. */
function withWholeInput(reply: string, input: object): string {
  const isInput = (name: string) => name === 'updatedInput' || name === 'tool_input';
  return reply && JSON.stringify(JSON.parse(reply, (name, value) => (isInput(name) ? { ...input, ...value } : value)));
}

/** The end of what a command printed. Each client gives it in a shape of its own. */
function outputEnd(event: Record<string, Record<string, unknown> | undefined>): string | undefined {
  const { tool_input: input, tool_response: response, error } = event;
  if (!input?.command && !input?.cmd) return undefined;
  const { stdout, stderr, returnDisplay, llmContent } = response ?? {};
  return [response, stdout, stderr, typeof returnDisplay === 'string' ? returnDisplay : llmContent, error]
    .flatMap((part) => (typeof part === 'string' && part.slice(-OUTPUT_END)) || [])
    .join('\n')
    .slice(-OUTPUT_END);
}
