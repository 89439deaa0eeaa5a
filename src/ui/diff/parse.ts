// Parses git's diff into a `Patch`.
import { type Kind, Patch, type PatchFile, PIECE_LENGTH } from './patch.ts';

const LINES_BETWEEN_PAUSES = 1000;
const FILE_START = 'diff --git ';
const SIGNS: Record<string, Kind> = { ' ': 'context', '+': 'added', '-': 'removed', '\\': 'note' };
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', t: '\t', n: '\n', v: '\v', f: '\f', r: '\r' };
const MODES: Record<string, string> = { 100755: 'executable', 120000: 'symbolic link', 160000: 'submodule' };

/** Reads the output of `git diff-tree -p` under `core.quotePath=false`. It yields now and then; see `inSlices`. */
export function* parsePatch(text: string): Generator<void, Patch> {
  const patch = new Patch(text);
  let file: PatchFile | undefined;
  let isInHunk = false;
  let [oldNumber, newNumber] = [0, 0];
  for (let start = 0, end = 0, count = 1; start < text.length; start = end + 1, count++) {
    if (count % LINES_BETWEEN_PAUSES === 0) yield;
    end = text.indexOf('\n', start);
    if (end < 0) end = text.length;
    const kind = isInHunk ? SIGNS[text[start]!] : undefined;
    if (kind) {
      addPieces(patch, kind, start + 1, end, oldNumber, newNumber);
      if (kind === 'context' || kind === 'removed') oldNumber++;
      if (kind === 'context' || kind === 'added') newNumber++;
      if (kind === 'added' || kind === 'removed') {
        file![kind]++;
        patch[kind]++;
      }
      continue;
    }
    const line = text.slice(start, end);
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    isInHunk = Boolean(hunk);
    if (hunk) {
      [oldNumber, newNumber] = [Number(hunk[1]), Number(hunk[2])];
      patch.hunks.push(patch.length);
      patch.add('hunk', start, end, oldNumber, newNumber);
    } else if (line.startsWith(FILE_START)) file = addFile(patch, line.slice(FILE_START.length));
    else if (file) readHeader(file, line);
  }
  return patch;
}

function addPieces(patch: Patch, kind: Kind, start: number, end: number, oldNumber: number, newNumber: number): void {
  let from = start;
  do {
    let to = Math.min(end, from + PIECE_LENGTH);
    // A piece must not end between the halves of a surrogate pair.
    if (to < end && patch.text.codePointAt(to - 1)! > 0xffff) to--;
    patch.add(kind, from, to, oldNumber, newNumber, from > start);
    from = to;
  } while (from < end);
}

function addFile(patch: Patch, names: string): PatchFile {
  // A name may hold " b/", so split in the middle. The two names differ only in a rename, whose later lines give them again.
  const path = unquote(names.slice(0, names.length >> 1)).slice('a/'.length);
  if (patch.length > 0) patch.add('gap', 0, 0, 0, 0);
  const file: PatchFile = { path, oldPath: path, status: 'M', notes: [], added: 0, removed: 0, start: patch.length };
  patch.files.push(file);
  patch.add('file', 0, 0, 0, 0);
  return file;
}

function readHeader(file: PatchFile, line: string): void {
  const [, key, value = ''] =
    /^((?:new|deleted) file mode|(?:old|new) mode|rename (?:from|to)|Binary) (.*)/s.exec(line) ?? [];
  if (key === 'new file mode' || key === 'deleted file mode') {
    file.status = key === 'new file mode' ? 'A' : 'D';
    if (MODES[value]) file.notes.push(MODES[value]);
  } else if (key === 'old mode') file.notes.push(`mode ${value}`);
  else if (key === 'new mode') file.notes.push(`${file.notes.pop()} → ${value}`);
  else if (key === 'rename from') file.oldPath = unquote(value);
  else if (key === 'rename to') Object.assign(file, { status: 'R', path: unquote(value) });
  else if (key === 'Binary') file.notes.push('binary file');
}

/** git quotes an odd name as C would. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  const unescaped = (_: string, code: string) =>
    code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code);
  return name.slice(1, -1).replace(/\\([0-7]{3}|.)/g, unescaped);
}
