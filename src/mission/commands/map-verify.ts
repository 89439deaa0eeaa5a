// The command `crew map verify`.
import { readFileSync } from 'node:fs';
import { applyEdits, type Edit, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { saveFile } from '../../base/files.ts';
import { localCommand, requireWriter } from '../../project/local-command.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { table } from '../../protocol/table.ts';
import { plural } from '../../protocol/text.ts';
import { checkoutHere } from '../../tasks/commands/shared/context.ts';
import { openPlanFile } from '../../tasks/plans/plan.ts';
import { requireValid } from '../maps/check.ts';
import { type FoundSymbol, findSymbols } from '../maps/symbols.ts';
import { isFeature, mapFile } from './shared/maps.ts';

export default localCommand({
  summary: "Find a feature map's symbols in the code, and correct their lines",
  topic: 'Planning',
  params: { file: mapFile, dryRun: { type: 'boolean', help: 'Leave the file as it is' } },
  doing: 'Looking for the symbols',

  run({ file, dryRun }, { project, caller }) {
    if (!dryRun) requireWriter(caller, 'write files. Give --dry-run.');
    const map = requireValid(openPlanFile(file, checkoutHere(project))).maps.find(isFeature);
    if (!map) throw new CrewError(`${file} holds no feature map, and only those have symbols.`);
    const located = findSymbols(map.parts.values(), checkoutHere(project));
    const moved = located.filter(({ symbol, line }) => line && line !== symbol.line);
    const missing = located.filter(({ problem }) => problem);
    if (moved.length > 0 && !dryRun) correctLines(map.path, moved);
    const rows = [
      ...moved.map(({ part, symbol, line }) => ['moved', part.id, `${symbol.name} is at ${symbol.file}:${line}`]),
      ...missing.map(({ part, problem }) => ['missing', part.id, problem!]),
    ];
    const symbols = located.map(({ part, symbol: { name, file, line: stated }, line, problem }) => {
      return { part: part.id, name, file, stated: stated ?? null, line: line ?? null, problem };
    });
    const found = `Found ${located.length - missing.length} of ${plural(located.length, 'symbol')}`;
    return {
      value: { ok: missing.length === 0, symbols },
      out: `${table(rows)}${found}; ${dryRun ? 'would correct' : 'corrected'} ${plural(moved.length, 'line')}.\n`,
      exitCode: missing.length > 0 ? EXIT.failed : 0,
    };
  },
});

/** Writes these symbols' lines into their map. Every other byte stays. */
function correctLines(path: string, moved: FoundSymbol[]): void {
  // Latin-1 carries any bytes through unchanged. Spaces stand in for a byte order mark, to keep the offsets.
  const text = readFileSync(path, 'latin1');
  const tree = parseTree(text.replace(/^\xef\xbb\xbf/, '   '), [], { allowTrailingComma: true })!;
  const edits = moved.map(({ symbol, line }) => editOf(text, findNodeAtLocation(tree, symbol.at)!, line!));
  saveFile(path, Buffer.from(applyEdits(text, edits), 'latin1'));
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
