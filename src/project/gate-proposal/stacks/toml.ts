/** The keys of one table, each with the text of its value. That is enough to see what a manifest names. */
export function tableOf(toml: string, name: string): Map<string, string> {
  const [, ...parts] = toml.split(/^[ \t]*\[+ *([\w.\- "]+?) *\]+[ \t]*(?:#.*)?$/m);
  const body = parts.filter((_, at) => parts[at - 1] === name && at % 2 === 1).join('\n');
  const [, ...pairs] = body.split(/^[ \t]*["']?([\w.-]+)["']?[ \t]*=(?!=)/m);
  return new Map(pairs.flatMap((key, at) => (at % 2 === 0 ? [[key, pairs[at + 1]!.trim()] as const] : [])));
}
