import type { Message } from './mailbox.ts';

/** The header keeps a leading `!` or `/` from being a command; the last space keeps `@file` from being completed. */
export function envelope({ id, from, label, text, isCommand }: Message, body = text): string {
  return isCommand ? `${text} ` : `[crew ${id} from ${from}${label ? ` (${label})` : ''}] ${body} `;
}

/** The ids of the messages in a prompt. A client may wrap the text, so they can be anywhere. */
export function idsIn(prompt: string): string[] {
  return Array.from(prompt.matchAll(/\[crew (\w+) from /g), ([, id]) => id!);
}

/** A header inside a body would pass for a second message, from anyone. */
export function withoutHeaders(text: string): string {
  return text.replace(/\[(?=crew\s+\w+\s+from\s)/gi, '[quoted: ');
}
