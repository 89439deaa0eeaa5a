// Reads and edits the frontmatter of a task's Markdown file.
import { splitFrontmatter } from '../base/frontmatter.ts';
import { CrewError } from '../protocol/errors.ts';
import { oneLine } from '../protocol/text.ts';

// The values are not YAML, which refuses what task files hold unquoted: `*.md`, `[id]/page.tsx`, `@scope/a`, `a: b`.
const COMMENT = /(?<![ \t])[ \t]+#.*/s;
const LIST_KEYS = ['files', 'after'];

export interface TaskFile {
  /** By lower-case key. A single value is a list of one. */
  fields: Map<string, string[]>;
  title: string | undefined;
  body: string;
}

export function parseTaskFile(text: string): TaskFile {
  const parts = splitFrontmatter(text);
  if (!parts)
    throw new CrewError(
      text.includes('\0') ? 'it is not UTF-8 text' : 'line 1: it needs frontmatter between two --- lines',
    );
  const fields = new Map<string, string[]>();
  let list: string[] | undefined;
  for (const [index, line] of parts.block.split(/\r\n?|\n/).entries()) {
    if (/^\s*(#|$)/.test(line)) continue;
    const fail = (problem: string) => new CrewError(`line ${parts.firstLine + index}: ${problem}`);
    const item = /^\s*-\s+(.*)$/s.exec(line)?.[1];
    const [, name, rest = ''] = /^\s*([\w-]+)\s*:(.*)$/s.exec(line) ?? [];
    const key = name?.toLowerCase();
    if (item !== undefined && list) list.push(...valuesIn(item, false, fail));
    else if (!key) throw fail(`"${oneLine(line, 60)}" is neither "key: value" nor an item of a list`);
    else if (fields.has(key)) throw fail(`${key} is given twice`);
    else {
      const values = valuesIn(rest, LIST_KEYS.includes(key), fail);
      fields.set(key, values);
      list = values.length === 0 ? values : undefined;
    }
  }
  const body = parts.body.replace(/\r\n?/g, '\n');
  return { fields, title: /^#[^\S\n]+(.+)$/m.exec(body)?.[1]?.trim(), body };
}

/** Sets or, with undefined, removes single-valued keys. Everything else stays byte for byte. */
export function withFields(text: string, changes: Record<string, string | undefined>): string {
  const parts = splitFrontmatter(text);
  if (!parts) return text;
  const { opening, newline, block } = parts;
  let next = block;
  for (const [key, value] of Object.entries(changes)) {
    const line = new RegExp(`^([ \\t]*${key}[ \\t]*:)([^\\r\\n]*)(\\r\\n?|\\n)`, 'im');
    if (line.test(next))
      next = next.replace(line, (_, head, old, end) =>
        value === undefined ? '' : `${head} ${value}${COMMENT.exec(old)?.[0] ?? ''}${end}`,
      );
    else if (value !== undefined) next += `${key}: ${value}${newline}`;
  }
  return opening + next + text.slice(opening.length + block.length);
}

/** A value without its quotes and trailing comment; for a list key, `[a, b]` and `a, b` are several. */
function valuesIn(raw: string, isList: boolean, fail: (problem: string) => Error): string[] {
  const text = raw.replace(/("[^"]*"|'[^']*')|(?:^|\s)#.*$/gs, (_, quoted = '') => quoted).trim();
  // `[lang]/[id]` is one path, although it too begins and ends with a bracket.
  const isBracketed = /^\[.*\]$/s.test(text) && !/^\[[^[\]"']*\][^,]*\[|^\[\[[^\]]*\]\][^\]]/.test(text);
  if (isList && text.startsWith('[') && !text.includes(']')) throw fail('a list in brackets must end on its line');
  const inner = isBracketed ? text.slice(1, -1) : text;
  const parts = isList ? (inner.match(/(?:"[^"]*"|'[^']*'|\{[^{}]*\}|[^,])+/g) ?? []) : [text];
  return parts.flatMap((part) => part.trim().replace(/^(["'`])(.*)\1$/s, '$2') || []);
}
