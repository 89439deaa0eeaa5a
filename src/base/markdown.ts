// The one reader of Markdown. Loading the lexer takes about 10 ms, so no hook may import this file.
import MarkdownIt from 'markdown-it';

export interface Line {
  /** From 1. */
  number: number;
  /** The line as it was written, with its line break. */
  raw: string;
  /** The line as it looks: with plain spaces, and none at its end. */
  text: string;
  isCode?: boolean;
  heading?: { depth: number; title: string };
}

/** The `# ` heading that a text begins with, if it has one, and the blank lines around it. */
export const TITLE = /^\s*(# .*\n+)?/;

// HTML, quotes and underlined headings stay plain text, so that a stray tag or `---` cannot hide or end a section.
const lexer = new MarkdownIt('zero', { maxNesting: 100 }).enable(['fence', 'heading', 'list']);

function blocksIn(lines: string[]) {
  const tokens: ReturnType<typeof lexer.parse> = [];
  lexer.block.parse(`${lines.join('\n')}\n`, lexer, {}, tokens);
  return tokens;
}

/** The last line is always empty. A fence that is never closed runs to the end, as in CommonMark. */
export function linesIn(text: string): Line[] {
  const lines = (text.match(/[^\r\n]*(\r\n?|\n|$)/g) ?? []).map(
    (raw, index): Line => ({
      number: index + 1,
      raw,
      text: raw
        .replace(/^\ufeff/, '')
        .replaceAll('\u00a0', ' ')
        .trimEnd(),
    }),
  );
  const blocks = blocksIn(lines.map((line) => line.text));
  for (const [index, { type, map, markup }] of blocks.entries()) {
    if (type === 'fence') for (const line of lines.slice(...map!)) line.isCode = true;
    if (type === 'heading_open') lines[map![0]]!.heading = { depth: markup.length, title: blocks[index + 1]!.content };
  }
  return lines;
}

/** For a task's file, where a fence that somebody left open must not hide the sections below it. */
export function specLinesIn(text: string): Line[] {
  const lines = linesIn(text);
  if (!lines.at(-1)!.isCode) return lines;
  return linesIn(text.replace(/```|~~~/g, '...')).map((line, index) => ({ ...line, raw: lines[index]!.raw }));
}

export const proseIn = (text: string): Line[] => linesIn(text).filter(({ isCode }) => !isCode);

export const textOf = (lines: Line[]): string => lines.map(({ raw }) => raw).join('');

/** Each section whose heading matches `start`, from that line to the next heading that matches `end`. */
export function sectionsIn(lines: Line[], start: RegExp, end = /^## /): Line[][] {
  const sections: Line[][] = [];
  let open: Line[] | undefined;
  for (const line of lines) {
    if (line.heading && start.test(line.text)) {
      open = [];
      sections.push(open);
    } else if (line.heading && end.test(line.text)) open = undefined;
    open?.push(line);
  }
  return sections;
}

export function withoutSections(lines: Line[], start: RegExp): Line[] {
  const dropped = new Set(sectionsIn(lines, start).flat());
  return lines.filter((line) => !dropped.has(line));
}

export interface Item {
  number: number;
  /** The item from its bullet on, joined with the indented lines below it. */
  text: string;
  /** The item's first line, after the bullet. */
  lead: string;
  /** How many other items contain this one. */
  depth: number;
}

/** The items of every list in these lines. */
export function itemsIn(section: Line[]): Item[] {
  const lines = section.filter(({ text }) => text);
  // Writers indent whole lists, use • as a bullet, and nest by two spaces under a number. CommonMark allows none of it.
  const margin = lines.reduce((least, line) => (line.heading ? least : Math.min(least, line.text.search(/\S/))), 80);
  const texts = lines.map(({ text, heading }) => (heading ? text : text.slice(margin)));
  return blocksIn(texts.map((text) => text.replace(/^(\s*)(•|\d+[.)])/, '$1-')))
    .filter(({ type }) => type === 'list_item_open')
    .map(({ map, level }) => {
      const [first, ...rest] = texts.slice(...map!);
      return {
        number: lines[map![0]]!.number,
        text: [first!, ...rest.filter((text) => /^\s/.test(text))].map((text) => text.trim()).join(' '),
        lead: first!.replace(/^\s*\S+\s*/, ''),
        depth: (level - 1) / 2,
      };
    });
}

/** The content of each code fence in this language. */
export function codeIn(text: string, language: string): string[] {
  return blocksIn(text.split(/\r\n?|\n/)).flatMap(({ type, info, content }) =>
    type === 'fence' && info.trim().toLowerCase() === language ? content : [],
  );
}
