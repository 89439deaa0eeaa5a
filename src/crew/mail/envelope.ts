import { oneLine, plainText } from '../../protocol/text.ts';
import type { Message } from './mailbox.ts';
import { beginsWithPatch, withPatchEnded } from './patches.ts';

/**
 * What a client is given. The header keeps a leading `!` or `/` from being a command, and the last space keeps `@file`
 * from being completed. `replace` swaps the body for something that can be typed.
 */
export function envelope(
  { id, from, label, text, files = [], isCommand }: Message,
  replace = (body: string) => body,
): string {
  if (isCommand) return `${text} `;
  const body = [text, ...files.map((path) => `(Attached: ${plainText(path)})`)]
    .filter(Boolean)
    .join(text.includes('\n') ? '\n' : ' ');
  // The header and the last space must not join a line of a patch.
  const shown = withPatchEnded(replace(body));
  return `[crew ${id} from ${from}${label ? ` (${label})` : ''}] ${beginsWithPatch(shown) ? '\n' : ''}${shown} `;
}

/** The ids of the messages in a prompt. A client may wrap the text, so they can be anywhere. */
export function idsIn(prompt: string): string[] {
  return Array.from(prompt.matchAll(/\[crew (\w+) from /g), ([, id]) => id!);
}

/** Removes brackets, with which a label could end the message's header. */
export function safeLabel(label: string | null | undefined): string | null {
  return oneLine(label ?? '', 40).replace(/[()[\]]/g, '') || null;
}

/** Text with no control characters, and no header that would pass for a second message from anyone. */
export function safeText(text: string): string {
  return plainText(text)
    .replace(/\[(?=crew\s+\w+\s+from\s)/gi, '[quoted: ')
    .trimEnd();
}
