// C0 and C1 controls except tab and newline, and the marks that reorder text on screen.
const CONTROLS = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Matches text that `oneLine` must change. Testing first is faster for the thousands of cells in a table. */
const UNTIDY = /[^ -~]|^ | $| {2}/;
const COLOURS = /\x1b\[[\d;:]*m/g;

/** Text that no terminal can take for a command. Tabs and line breaks stay. */
export function plainText(text: string): string {
  return text.replace(/\r\n?/g, '\n').replace(COLOURS, '').replace(CONTROLS, '');
}

/** Escapes control characters as JSON does, for text from which nothing may be dropped. JSON keeps its value. */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** Plain text on one line, for a title or a table. */
export function oneLine(text: string, maxLength = 500): string {
  if (text.length <= maxLength && !UNTIDY.test(text)) return text;
  return plainText(text.slice(0, maxLength)).replace(/\s+/g, ' ').trim();
}

/** A short age: 4m, 3h, 2d. Never in seconds, so that nothing on screen ticks. */
export function formatAge(milliseconds: number): string {
  const minutes = Math.max(0, Math.floor(milliseconds / 60_000));
  if (minutes < 60) return `${minutes}m`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)}h` : `${Math.floor(minutes / 1440)}d`;
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** Text with a full stop, unless it ends like a sentence already. */
export function sentence(text: string): string {
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

export function summarize(paths: string[]): string {
  return paths.length > 20 ? `${paths.slice(0, 20).join(', ')} and ${paths.length - 20} more` : paths.join(', ');
}

/** Replaces the output before `start` with a mark. The rest begins at a line start, if one is within 1000 characters. */
export function cutBefore(text: string, start: number): string {
  return start > 0 ? `[earlier output is left out]\n${text.slice(start - 1).replace(/^.{0,1000}\n|^./, '')}` : text;
}

export function lastLine(text: string): string {
  return text.slice(text.lastIndexOf('\n') + 1);
}
