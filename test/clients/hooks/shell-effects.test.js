import { expect, onTestFinished, test, vi } from 'vitest';
import { effectsOf } from '../../../src/clients/hooks/shell-effects.ts';

test.each([
  ['echo a 2>&1 >b 2> c &>> d >| e < f', ['b', 'c', 'd', 'e']],
  ['rm $(ls) a "b c" \\\n  d # e', ['a', 'b c', 'd']],
  ['echo $(rm a) `rm b` \'$(rm c)\' "\\`rm d\\`"', ['a', 'b']],
  ['echo $(echo ")"); rm a; echo "b"', ['a']],
  ["echo $'it\\'s' > a\nrm b", ['a', 'b']],
  ['(cd sub && touch a); touch b', ['sub/a', 'b']],
  ['cat > a <<EOF\nrm b\nEOF\nrm c', ['a', 'c']],
  ['sh -c "rm a" && [[ b > c ]]', ['a']],
])('%j writes %j', (line, paths) => {
  expect(effectsOf(line, '/work').writes).toEqual(paths.map((path) => `/work/${path}`));
});

test('a dollar sign in the path of the home stays as it is', () => {
  vi.stubEnv('HOME', '/home/a$$b');
  onTestFinished(() => vi.unstubAllEnvs());
  expect(effectsOf('rm ~/c', '/work').writes).toEqual(['/home/a$$b/c']);
});
