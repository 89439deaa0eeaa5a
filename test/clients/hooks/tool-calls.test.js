import fc from 'fast-check';
import { expect, test } from 'vitest';
import { describeToolCall } from '../../../src/clients/hooks/tool-calls.ts';
import { seeded } from '../../support/arbitraries.js';

const shell = (command) => describeToolCall('Bash', { command }, '/r');

test.each([
  ['echo x > a; echo y >>b', ['/r/a', '/r/b']],
  ['npm test 2>&1 | tee log', ['/r/log']],
  ['cd src && sed -i s/a/b/ x.ts', ['/r/src/x.ts']],
  ['FOO=1 cp a "b c"', ['/r/b c']],
  ["cat > a <<'EOF'\nrm b > c\nEOF\ntouch d", ['/r/a', '/r/d']],
  ['# a note\nrm a', ['/r/a']],
  ['bash -lc "rm -f a"', ['/r/a']],
  ['grep "a > b" f; sed s/a/b/ f; cat < f; echo rm x', []],
  ['echo x > "$OUT/f"', []],
  ['timeout -s KILL 5 env -u A B=1 rm a', ['/r/a']],
  ['(cd src; touch a); touch b', ['/r/src/a', '/r/b']],
  ['make &> $PWD/a', ['/r/a']],
  ['cp /t/a src/; mv b c', ['/r/src/a', '/r/b', '/r/c']],
  ['sed -i -e s/a/b/ -e s/c/d/ a; perl -pi -e s/a/b/ b', ['/r/a', '/r/b']],
  ['perl -Mstrict x.pl y; [[ 3 > 2 ]]', []],
])('%j writes %j', (command, writes) => {
  expect(shell(command).writes).toEqual(writes);
});

test('git calls are found behind options and other commands', () => {
  expect(shell('npm test && git -c a=b -C sub commit -m "git push"').git).toEqual([
    { subcommand: 'commit', args: ['-m', 'git push'], cwd: '/r/sub' },
  ]);
});

test('a patch names every file that it touches', () => {
  const command =
    '*** Begin Patch\n*** Update File: a\n*** Move to: b\n+*** Add File: no\n*** Delete File: /c\n*** End Patch';
  expect(describeToolCall('apply_patch', { command }, '/r').writes).toEqual(['/r/a', '/r/b', '/c']);
});

test('no command line makes the reader throw', () => {
  const piece = fc.oneof(
    fc.constantFrom(...'\'"\\$({})<>|&;#`\n '.split(''), '${', '<<', 'git', 'sh -c', 'cd'),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.array(piece), (pieces) => Array.isArray(shell(pieces.join('')).writes)),
    seeded(3000),
  );
});
