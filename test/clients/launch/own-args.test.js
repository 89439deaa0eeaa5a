import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OwnArgs } from '../../../src/clients/own-args.ts';
import { seeded } from '../../support/arbitraries.js';

test.each([
  ['/opt/bin/codex -p work', '/opt/bin/codex'],
  ['env CODEX_HOME=/a/codex codex -p work', 'env CODEX_HOME=/a/codex codex'],
  ['npx -y @openai/codex@latest -p work', 'npx -y @openai/codex@latest'],
  ['wrapper -p work', 'wrapper'],
  ['wrapper --file codex.toml -p work', 'wrapper'],
])('in %s, the arguments follow %s', (command, program) => {
  const args = new OwnArgs('codex', command.split(' '));
  expect([args.program.join(' '), args.take('-p')]).toEqual([program, ['work']]);
});

test('an option is taken in either form, with all of its values, and the others stay in order', () => {
  const word = fc.stringMatching(/^[a-z= ]{1,6}$/);
  const use = fc.tuple(fc.constantFrom('--ours', '--ours-too'), fc.array(word, { minLength: 1, maxLength: 3 }));
  const property = fc.property(fc.array(use), fc.boolean(), (uses, isJoined) => {
    const wordsOf = ([name, values]) => (isJoined ? values.map((value) => `${name}=${value}`) : [name, ...values]);
    const args = new OwnArgs('pi', ['pi', ...uses.flatMap(wordsOf)]);
    expect(args.takeList('--ours')).toEqual(uses.flatMap(([name, values]) => (name === '--ours' ? values : [])));
    expect(args.rest).toEqual(uses.filter(([name]) => name !== '--ours').flatMap(wordsOf));
  });
  fc.assert(property, seeded(200));
});
