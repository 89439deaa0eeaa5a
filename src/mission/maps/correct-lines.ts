import { readFileSync } from 'node:fs';
import { type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { saveFile } from '../../base/files.ts';
import type { FoundSymbol } from './symbols.ts';

/** Writes these symbols' lines into their map. Every other byte stays. */
export function correctLines(path: string, moved: FoundSymbol[]): void {
  // Latin-1 carries any bytes through unchanged. Spaces stand in for a byte order mark, to keep the offsets.
  const text = readFileSync(path, 'latin1');
  const tree = parseTree(text.replace(/^\xef\xbb\xbf/, '   '), [], { allowTrailingComma: true })!;
  const edits = moved.map(({ symbol, line }) => editOf(text, findNodeAtLocation(tree, symbol.at)!, line!));
  let end = 0;
  let corrected = '';
  for (const { offset, length, content } of edits.sort((a, b) => a.offset - b.offset)) {
    corrected += text.slice(end, offset) + content;
    end = offset + length;
  }
  saveFile(path, Buffer.from(corrected + text.slice(end), 'latin1'));
}

/** A missing "line" key is added after the "file" key, with the same spacing. */
function editOf(text: string, symbol: Node, line: number): Edit {
  const stated = findNodeAtLocation(symbol, ['line']);
  if (stated) return { offset: stated.offset, length: stated.length, content: String(line) };
  const file = findNodeAtLocation(symbol, ['file'])!;
  const before = text.slice(symbol.offset, file.parent!.offset);
  const gap = before.slice(before.trimEnd().length);
  return { offset: file.offset + file.length, length: 0, content: `,${gap}"line": ${line}` };
}
