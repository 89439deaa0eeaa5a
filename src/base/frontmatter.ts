const FRONTMATTER = /^(\s*---[ \t]*(\r\n?|\n))(.*?)(?<=[\r\n])---[ \t]*(?:\r\n?|\n|$)/s;

/** A file's parts around its two `---` lines. `block` is between them, and begins on the line `firstLine`. */
export function splitFrontmatter(text: string) {
  const [whole, opening = '', newline = '', block = ''] = FRONTMATTER.exec(text) ?? [];
  if (!whole) return undefined;
  return { opening, newline, block, firstLine: opening.split(/\r\n?|\n/).length, body: text.slice(whole.length) };
}
