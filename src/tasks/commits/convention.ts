// The commit message convention, from `commit` and `scopes` in the configuration.

import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import type { Config } from '../../project/config/shape.ts';

export const SUBJECT = /^([a-z]+)(?:\(([a-z\d._/-]+)\))?!?: (.+)$/;
const EXEMPT = /^(Merge|Revert|Reapply|fixup!|squash!|amend!)/;
const NOT_IMPERATIVE =
  /^((add|fix|refactor|implement|bump)(ed|e?s)|(updat|chang|remov|delet|mov|renam|creat|introduc)e[ds]|made|makes)\b/i;
const SOURCE_FILE = /^(.+)\.([cm]?[jt]s|[jt]sx|py|go|rs)$/;

/** Every way in which a commit message breaks the convention. */
export function commitFaults(message: string, config: Config, root: string): string[] {
  const { enforce, types, subjectMax, bodyMaxLines, requireScope, banned } = config.commit;
  // `git commit -v` puts the diff below a line of scissors.
  const text = message
    .split(/^. -+ >8 -+$/m)[0]!
    .replace(/^#.*\n?/gm, '')
    .trim();
  const [subject = '', ...body] = text.split('\n').map((line) => line.trimEnd());
  if (!enforce) return [];
  const faults = banned
    .filter((phrase) => text.toLowerCase().includes(phrase.toLowerCase()))
    .map((phrase) => `"${phrase}" is banned here`);
  if (EXEMPT.test(subject)) return faults;

  const [, type = '', scope, summary] = SUBJECT.exec(subject) ?? [];
  const scopes = scope ? allowedScopes(config, root) : [];
  const bodyLines = body.filter(Boolean).length;
  const rules: [isBroken: unknown, fault: string][] = [
    [!summary, 'the subject must read "type(scope): summary", where the scope is optional'],
    [summary && !types.includes(type), `the type must be one of ${types.join(', ')}`],
    [[...subject].length > subjectMax, `the subject is over ${subjectMax} characters`],
    [subject.endsWith('.'), 'the subject must not end in a full stop'],
    [summary && /^[A-Z]([a-z\s]|$)/.test(summary), 'the summary must begin in lower case'],
    [summary && NOT_IMPERATIVE.test(summary), 'the summary must be imperative: "add", not "added" or "adds"'],
    [summary && requireScope && !scope, 'the subject needs a scope'],
    [scopes.length > 0 && !scopes.includes(scope!), `the scope must be one of ${scopes.slice(0, 30).join(', ')}`],
    [body[0], 'a blank line must follow the subject'],
    [bodyLines > bodyMaxLines, `the body has ${bodyLines} lines, and may have ${bodyMaxLines}`],
  ];
  return [...faults, ...rules.flatMap(([isBroken, fault]) => (isBroken ? fault : []))];
}

export function allowedScopes({ scopes }: Config, root: string): string[] {
  return [...new Set([...scopes.extra, ...scopes.fromDir.flatMap((dir) => namesUnder(join(root, dir)))])].sort();
}

function namesUnder(dir: string): string[] {
  // crew doctor reports a source folder that is missing.
  const entries = attempt(() => readdirSync(dir, { withFileTypes: true })) ?? [];
  return entries.flatMap((entry) => {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return [entry.name, ...namesUnder(join(dir, entry.name))];
    return SOURCE_FILE.exec(entry.name)?.[1] ?? [];
  });
}
