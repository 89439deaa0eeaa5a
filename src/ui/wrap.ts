/** Breaks a line between words where it can, and loses nothing. The rows after the first begin with `indent` spaces. */
export function wrap(text: string, cols: number, indent = 0): string[] {
  // Wide characters take two columns.
  const width = /[\u2e80-\uffff]/.test(text) ? cols >> 1 : cols;
  if (text.length <= width) return [text];
  const room = Math.max(2, width - indent);
  const rows = text.slice(indent).match(new RegExp(`.{1,${room - 1}}(?: |$)|.{1,${room}}`, 'gsu')) ?? [];
  return rows.map((row, index) => (index === 0 ? text.slice(0, indent) : ' '.repeat(indent)) + row);
}
