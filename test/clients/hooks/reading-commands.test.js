import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { onlyReads } from '../../../src/clients/reading-commands.ts';
import { seeded } from '../../support/arbitraries.js';

test.each([
  'git log --oneline -5 && git -C src --no-pager diff main...HEAD -- "a b.ts"',
  "grep -rn 'a$|`b` #c' src 2>/dev/null | sort -u | head -20",
  'grep -E "^(a|b){1,2}$" notes.txt 2>&1',
  "cd src; find . -name '*.ts' | wc -l",
  "sed -n '10,20p' a.ts",
  'git show HEAD@{1}:a.ts',
  'git branch --show-current',
])('%s only reads', (line) => expect(onlyReads(line)).toBe(true));

test.each([
  ...['', 'npm test', 'cat a > b', 'cat a >> b', 'cat a | tee b', 'ls\nrm a', 'ls a#b; rm a', 'ls & rm a'],
  ...['cat "$(rm a)"', 'cat `rm a`', 'cat <(rm a)', 'A=1 cat a', './cat a', 'find . {-delete,}', 'find . -delete'],
  ...['sed -i s/a/b/ a', "sed -n '1w b' a", 'sed -n 1p -i a', 'sort -ro b a', 'uniq a b', 'rg --pre rm a'],
  ...['git diff --output=b', 'git grep -Orm a', 'git -c core.pager=rm log', 'git branch new', 'git stash'],
])('%j may write', (line) => expect(onlyReads(line)).toBe(false));

test('no line that passes changes a file when a shell runs it', () => {
  const cwd = mkdtempSync(join(tmpdir(), 'crew-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, 'a'), 'text');
  const pieces = [
    ' ',
    ' a',
    ' b',
    '>',
    '>b',
    ' 2>&1',
    ';',
    '|',
    '"',
    "'",
    '\\',
    '#',
    '\n',
    '$',
    '(',
    ')',
    '`',
    'rm a',
    'echo',
  ];
  const lines = fc.array(fc.constantFrom(...pieces), { maxLength: 7 }).map((rest) => `echo ${rest.join('')}`);
  const property = fc.property(lines.filter(onlyReads), (line) => {
    execaSync('bash', ['-c', line], { cwd, reject: false, stdin: 'ignore' });
    expect([readdirSync(cwd), readFileSync(join(cwd, 'a'), 'utf8')]).toEqual([['a'], 'text']);
  });
  fc.assert(property, seeded(200));
});
