import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rulesForWorktree } from '../../../src/clients/gemini/trust.ts';
import { Sandbox } from '../../support/sandbox.js';

test("a worktree gets only the trust that the person gave its repository's main checkout", () => {
  const box = new Sandbox();
  const { repo, base, home } = box;
  const tree = join(base, 'tree');
  box.git('commit', '--quiet', '--allow-empty', '--message=First');
  box.git('worktree', 'add', '--quiet', tree);
  const given = (rules, cwd = tree, root = repo) =>
    rulesForWorktree(box.write('../rules.json', JSON.stringify(rules)), cwd, root);
  const trusted = { [repo]: 'TRUST_FOLDER' };

  expect(given(trusted)).toEqual({ ...trusted, [tree]: 'TRUST_FOLDER' });
  for (const rules of [
    {},
    { [repo]: 'DO_NOT_TRUST' },
    { ...trusted, [tree]: 'DO_NOT_TRUST' },
    { ...trusted, [base]: 'DO_NOT_TRUST' },
  ])
    expect(given(rules)).toBeUndefined();
  expect(given(trusted, home)).toBeUndefined();
  expect(given({ ...trusted, [home]: 'TRUST_FOLDER' }, tree, home)).toBeUndefined();
});
