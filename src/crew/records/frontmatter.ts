// Reads the YAML fields at the top of a persona or a skill.
import { LineCounter, parseDocument } from 'yaml';
import { splitFrontmatter } from '../../base/frontmatter.ts';
import { isNestedOver } from '../../base/yaml.ts';
import { CrewError } from '../../protocol/errors.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import { oneLine } from '../../protocol/text.ts';

export interface Document {
  fields: Record<string, unknown>;
  body: string;
}

/** Splits Markdown from the fields between its `---` lines. Field names are lower-cased. */
export function parseFrontmatter(text: string): Document {
  const parts = splitFrontmatter(text);
  if (!parts && /^\s*---[ \t]*\n/.test(text)) throw new CrewError('its frontmatter has no closing --- line');
  if (!parts) return { fields: {}, body: text.trim() };
  const value = parseYaml(parts.block, parts.firstLine - 1) ?? {};
  if (typeof value !== 'object' || Array.isArray(value))
    throw new CrewError('its frontmatter is not lines of "name: value"');
  const fields = Object.fromEntries(Object.entries(value).map(([name, field]) => [name.toLowerCase(), field]));
  return { fields, body: parts.body.trim() };
}

/** A field's text. A blank field counts as absent. */
export function textField(fields: Document['fields'], name: string): string | undefined {
  const value = fields[name.toLowerCase()] ?? '';
  if (typeof value === 'object') throw new CrewError(`its ${name} must be one line of text`);
  return String(value).trim() || undefined;
}

/** A field that is one of some words, in any letter case. */
export function choiceField<Word extends string>(
  fields: Document['fields'],
  name: string,
  words: readonly Word[],
): Word | undefined {
  const text = textField(fields, name);
  const word = words.find((known) => known.toLowerCase() === text?.toLowerCase());
  if (text && !word) throw new CrewError(`its ${name} must be one of ${words.join(', ')}, not "${oneLine(text)}"`);
  return word;
}

function parseYaml(yaml: string, linesBefore: number): unknown {
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  const spaced = yaml.replaceAll('\u00a0', ' ');
  // The library is slow on long input.
  if (Buffer.byteLength(spaced) > LIMITS.frontmatterBytes)
    throw new CrewError(`its frontmatter is over the limit of ${formatBytes(LIMITS.frontmatterBytes)}`);
  if (isNestedOver(spaced, LIMITS.frontmatterDepth))
    throw new CrewError(`its frontmatter is nested over ${LIMITS.frontmatterDepth} levels deep`);
  // Claude Code writes and accepts descriptions with a bare ": " in them, which YAML forbids.
  const quoted = spaced.replace(
    /^(description:[ \t]+)([^\s"'|>].*: .*)$/im,
    (_, name, value) => name + JSON.stringify(value),
  );
  const lineCounter = new LineCounter();
  // No value is a number, so that `name: 007` and `model: 4.10` stay as they are written.
  const document = parseDocument(quoted, {
    schema: 'failsafe',
    customTags: ['null', 'bool'],
    lineCounter,
    prettyErrors: false,
  });
  const [error] = document.errors;
  if (!error) return document.toJS();
  const line = lineCounter.linePos(error.pos[0]).line + linesBefore;
  throw new CrewError(`line ${line} is not valid YAML (${oneLine(error.message)})`);
}
