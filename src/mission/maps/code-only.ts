// Tells a file's code from its comments and strings, by the syntax that its name suggests.
import { basename } from 'node:path';

const SLASHES = String.raw`\/\/.*|\/\*[^]*?(?:\*\/|(?![^]))`;
/** Not `$#`, `this.#x` or `#[derive]`. */
const HASH = String.raw`(?<![$\{\\])#(?![\[{]).*`;
const MARKUP = '<!--[^]*?-->';
const DOUBLE = String.raw`"(?:[^"\\\n]|\\[^])*"`;
const SINGLE = String.raw`'(?:[^'\\\n]|\\[^])*'`;
/** Exactly one character, so that a Rust lifetime or a Haskell prime is not taken for the start of a string. */
const CHARACTER = String.raw`'(?:[^'\\\n]|\\.\w*)'`;
const LONG_DOUBLE = String.raw`"(?:[^"\\]|\\[^])*"`;
const TRIPLE = `"""[^]*?"""|'''[^]*?'''`;
const INTERPOLATION = String.raw`\$\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}`;
const BACKTICKS = String.raw`\x60(?:${INTERPOLATION}|\$(?!\{)|[^\x60\\$]|\\[^])*\x60`;
const REGEX = String.raw`\/(?<=(?:^|[(,=:\[!&|?;]|=>|return) {0,20}\/)(?:[^\/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\])+\/`;
const HEREDOC = String.raw`<<[-~<]?['"]?(?<end>[A-Z_]+)\b[^]*?^\s*\k<end>\b`;

/** By file extension. Any other file is read with USUAL, which has the common kinds of comment. */
const SYNTAXES: [endings: string, comments: string[], strings: string[]][] = [
  ['js mjs cjs jsx ts mts cts tsx vue svelte astro', [SLASHES, MARKUP], [DOUBLE, SINGLE, BACKTICKS, REGEX]],
  ['c h cc cpp cxx hpp m mm', [SLASHES], [String.raw`R"(?<end>\w*)\([^]*?\)\k<end>"`, DOUBLE, CHARACTER]],
  ['java kt kts scala swift cs zig proto sol', [SLASHES], [TRIPLE, DOUBLE, CHARACTER]],
  ['dart groovy gradle', [SLASHES], [TRIPLE, DOUBLE, SINGLE]],
  ['go', [SLASHES], [DOUBLE, CHARACTER, String.raw`\x60[^\x60]*\x60`]],
  ['rs', [SLASHES], [String.raw`\br(?<end>#*)"[^]*?"\k<end>`, LONG_DOUBLE, CHARACTER]],
  ['py pyi ex exs jl r toml graphql gql', [HASH], [TRIPLE, DOUBLE, SINGLE]],
  ['rb rake pl pm sh bash zsh', [HASH, '^=(?:begin|pod|head)[^]*?^=(?:end|cut)'], [HEREDOC, DOUBLE, SINGLE]],
  ['php', [SLASHES, HASH, MARKUP], [HEREDOC, DOUBLE, SINGLE]],
  ['sql', ['--.*', String.raw`\/\*[^]*?\*\/`], [`'[^']*'`]],
  ['lua', [String.raw`--\[\[[^]*?\]\]|--.*`], [String.raw`\[\[[^]*?\]\]`, DOUBLE, SINGLE]],
  ['hs elm', [String.raw`\{-[^]*?-\}|--.*`], [TRIPLE, DOUBLE, CHARACTER]],
  ['clj cljs cljc lisp el scm', [';.*'], [LONG_DOUBLE]],
  ['erl hrl', ['%.*'], [DOUBLE]],
  ['ml mli fs', [String.raw`\(\*[^]*?\*\)|\/\/.*`], [LONG_DOUBLE]],
  ['css scss less', [SLASHES], [DOUBLE, SINGLE, String.raw`url\([^)\n]*\)`]],
  ['json jsonc', [SLASHES], [DOUBLE]],
  // Markup has no strings to hide: a symbol may stand in quotes, as an attribute or a label.
  ['html htm xml svg', [MARKUP, String.raw`(?<!\S)(?:${SLASHES})`], []],
  ['md mdx txt rst', [MARKUP], []],
];
const USUAL = [[String.raw`(?<!\S)(?:${SLASHES}|#(?!\w).*|^#.*|-- .*)`, MARKUP], [DOUBLE]] as const;
/** `"name":` or `'name' =>` at the start of an entry. */
const BEFORE_KEY = /(?:^|[\n{,[(])\s*$/;
const AFTER_KEY = /^\s*(?::|=>|=(?!=))/;

/** Replaces comments with spaces, and strings too unless `keepsStrings`. Every line keeps its number. */
export function codeOnly(text: string, path: string, keepsStrings: boolean): string {
  const ending = basename(path).toLowerCase().split('.').at(-1)!;
  const [comments, strings] = SYNTAXES.find(([endings]) => endings.split(' ').includes(ending))?.slice(1) ?? USUAL;
  const pattern = new RegExp([`(?<comment>${[comments].flat().join('|')})`, strings].flat().join('|'), 'gm');
  let [code, end] = ['', 0];
  for (const { 0: found, index, groups } of text.matchAll(pattern)) {
    code += text.slice(end, index);
    end = index + found.length;
    const isKey =
      /^["'][\w$-]+["']$/.test(found) &&
      BEFORE_KEY.test(text.slice(Math.max(0, index - 200), index)) &&
      AFTER_KEY.test(text.slice(end, end + 200));
    code += groups!.comment === undefined && (keepsStrings || isKey) ? found : blank(found);
  }
  return code + text.slice(end);
}

/** Replaces text with spaces, except the expressions in a template literal, which are code. */
function blank(text: string): string {
  const parts = text.startsWith('`') ? text.split(new RegExp(`(${INTERPOLATION})`)) : [text];
  return parts.map((part, index) => (index % 2 ? part : part.replace(/[^\n]/g, ' '))).join('');
}
