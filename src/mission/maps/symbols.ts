// Finds the symbols that a feature map names in the code.
import { join } from 'node:path';
import { readText } from '../../base/files.ts';
import { realPathInside } from '../../base/inside.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { MapSymbol, Part } from '../../tasks/plans/map.ts';
import { codeOnly } from './code-only.ts';

/** A mention this near to the stated line is taken to be the one that was meant. */
const NEAR_LINES = 3;
const IDENTIFIER = /^[#@]?[\p{L}\p{N}_$]+[?!]?$/u;
const DECLARES =
  /\b(function\*?|class|def|fn|func|const|let|var|val|type|interface|enum|struct|trait|module)\s+(\([^)]*\)\s*)?$/;

export type FoundSymbol = { part: Part; symbol: MapSymbol } & (
  | { line: number; problem?: undefined }
  | { line?: undefined; problem: string }
);

/** Finds each symbol in a checkout, except those still to be added. A map's `verified` flags are ignored. */
export function findSymbols(parts: Iterable<Part>, root: string): FoundSymbol[] {
  const files = new Map<string, string[] | string>();
  return [...parts].flatMap((part) =>
    part.surface
      .filter(({ use, file, name }) => use !== 'add' && file && name)
      .map((symbol) => {
        const { name, file } = symbol;
        // A route, an event or a flag can only be written as a string.
        const isText = !IDENTIFIER.test(wordOf(name));
        const key = `${isText} ${file}`;
        if (!files.has(key)) files.set(key, linesOf(root, file, isText));
        const lines = files.get(key)!;
        if (typeof lines === 'string') return { part, symbol, problem: `${name} cannot be found: ${lines}` };
        const line = lineOf(symbol, lines);
        return line ? { part, symbol, line } : { part, symbol, problem: `${name} is not in ${file}` };
      }),
  );
}

/** The lines of a file's code, or the reason why the file cannot be read. */
function linesOf(root: string, file: string, keepsStrings: boolean): string[] | string {
  const path = realPathInside(join(root, file), root);
  try {
    const text = path ? readText(path) : undefined;
    if (text === undefined) return `${file} is not a file in the repository`;
    return codeOnly(text, file, keepsStrings).split('\n');
  } catch (error) {
    return messageOf(error);
  }
}

const wordOf = (name: string) => name.split('(')[0]!.split('.').at(-1)!.trim();

function lineOf({ name, line: stated }: MapSymbol, lines: string[]): number | undefined {
  const word = wordOf(name);
  if (!word) return undefined;
  const escaped = word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_$])${escaped}(?![\\p{L}\\p{N}_$])`, 'u');
  const hits = lines.flatMap((text, index) => {
    const at = text.includes(word) ? text.search(pattern) : -1;
    return at < 0 ? [] : { line: index + 1, isDeclared: DECLARES.test(text.slice(Math.max(0, at - 200), at)) };
  });
  const distance = ({ line }: { line: number }) => Math.abs(line - (stated ?? -NEAR_LINES));
  hits.sort((a, b) => distance(a) - distance(b));
  const near = hits.filter((hit) => distance(hit) <= NEAR_LINES);
  if (near[0]?.line === stated && stated) return stated;
  const candidates = near.length > 0 ? near : hits;
  return (candidates.find(({ isDeclared }) => isDeclared) ?? candidates[0])?.line;
}
