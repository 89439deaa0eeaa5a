// Finds lines of a test that are still in the file, but that no longer run. It goes by indentation, and parses no language.

const QUOTED = String.raw`\\.|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
/** Strings and line comments are matched too, because the `/*` in `'text/*'` begins no comment. */
const TOKENS = {
  hash: new RegExp(`"""[^]*?"""|'''[^]*?'''|^=begin[^]*?^=end|#.*|${QUOTED}`, 'gm'),
  slash: new RegExp(String.raw`/\*[^]*?\*/|\x60(?:\\[^]|[^\x60\\])*\x60|^#if 0[^]*?^#endif|//.*|${QUOTED}`, 'gm'),
};
const HASH_COMMENTS = /\.(py|rb|exs?|sh|bash|bats)$/;
const LEAVES =
  /(^|^if\b.*[\s){:]|(&&|\|\|) *)(return|((process|sys|os|pytest|System|Deno)\.)?_?exit|quit|raise SystemExit)\b(?! *[=:.,])/i;
const NEVER = /^(if|while)[\s(]+(false|0|none|null|nil|!true|!1|not true)\b/i;

/** The lines that a change has put into a comment or a string, behind a return or an exit, or under `if (false)`. */
export function disabledLines(path: string, before: string, after: string): string[] {
  const tokens = TOKENS[HASH_COMMENTS.test(path) ? 'hash' : 'slash'];
  const lostRunning = lostLines(runningLines(before, tokens), runningLines(after, tokens));
  return lostLines(lostRunning, lostLines(before.split('\n'), after.split('\n')));
}

function runningLines(text: string, tokens: RegExp): string[] {
  const lines = text.replace(tokens, (token) => (token.includes('\n') ? '' : token)).split('\n');
  const running: string[] = [];
  const blocks: { indent: number; isCondition: boolean }[] = [];
  let deadFrom = Infinity;
  for (const line of lines) {
    const indent = line.search(/\S/);
    const code = line.trim();
    if (indent < 0 || indent >= deadFrom) continue;
    while (blocks.length > 0 && blocks.at(-1)!.indent >= indent) blocks.pop();
    // A return under a condition leaves the block that holds the condition.
    const level = blocks.at(-1)?.isCondition ? blocks.at(-1)!.indent : indent;
    deadFrom = LEAVES.test(code) ? level : NEVER.test(code) ? indent : Infinity;
    blocks.push({ indent, isCondition: /^if\b/.test(code) });
    running.push(line);
  }
  // Removing a comment or a string of several lines can leave fragments, which are not lines of the file.
  const whole = new Set(text.split('\n'));
  return running.filter((line) => whole.has(line));
}

/** The lines of `before` that `after` lacks. A line that repeats counts each time. */
function lostLines(before: string[], after: string[]): string[] {
  const left = new Map<string, number>();
  const add = (line: string, step: number) => left.set(line, (left.get(line) ?? 0) + step).get(line)!;
  for (const line of after) add(line.trim(), 1);
  return before.filter((line) => /\w/.test(line) && add(line.trim(), -1) < 0);
}
