import { report, takeMail } from '../../hooks/plugin-link.ts';
import type { Context, Pi } from './api.ts';

/** pi has no one event for the end of all that keeps it busy, such as a compaction. */
const IDLE_CHECK_MS = 50;

/**
 * Puts the member's messages into the conversation, and reports each prompt once it is there. While pi is busy they
 * wait here rather than in pi's queue, which Esc empties into the person's draft.
 */
export function relayMail(pi: Pi): void {
  const ending = new AbortController();
  const held: string[] = [];
  let entered: string | undefined;
  let timer: NodeJS.Timeout | undefined;
  const takeHeld = () => held.splice(0).join('\n\n');

  const sendWhenIdle = (context: Context) => {
    clearTimeout(timer);
    if (held.length === 0) return;
    if (context.isIdle()) pi.sendUserMessage(takeHeld(), { deliverAs: 'steer' });
    else timer = setTimeout(sendWhenIdle, IDLE_CHECK_MS, context);
  };

  pi.on('session_start', (_, context) => {
    void takeMail((text) => {
      held.push(text);
      sendWhenIdle(context);
    }, ending.signal);
  });
  pi.on('session_shutdown', () => {
    ending.abort();
    clearTimeout(timer);
  });

  pi.on('turn_end', ({ entries, outcome }) => {
    if (held.length === 0 || outcome !== 'completed') return undefined;
    entered = takeHeld();
    const entry = { type: 'custom_message', customType: 'crew', content: entered, display: true };
    return { entries: [...entries, entry], continue: true };
  });
  // A message added at a turn's end has no event of its own. pi has saved it when the next turn starts.
  pi.on('turn_start', (_, context) => {
    if (entered) void reportPrompt(entered, context);
    entered = undefined;
  });

  pi.on('message_end', async ({ message }, context) => {
    if (message.role !== 'user') return undefined;
    const parts = typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
    const text = await reportPrompt(parts.map((part) => part.text ?? '').join('\n'), context);
    return text ? { message: { ...message, content: [...parts, { type: 'text', text }] } } : undefined;
  });
}

function reportPrompt(prompt: string, { sessionManager: session }: Context): Promise<string | undefined> {
  const place = { session_id: session.getSessionId(), transcript_path: session.getSessionFile() };
  return report('UserPromptSubmit', { prompt, ...place });
}
