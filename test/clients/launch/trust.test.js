// Which of the person's answers crew passes on to the clients that keep trust for each folder.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { trustedFoldersFor } from '../../../src/clients/gemini/trust.ts';
import { OwnArgs } from '../../../src/clients/own-args.ts';
import { trustFlags } from '../../../src/clients/pi/trust.ts';
import { Sandbox } from '../../support/sandbox.js';

function repository() {
  const box = new Sandbox();
  box.write('.pi/settings.json', '{}');
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=First');
  const worktree = (name, start = 'main') => {
    box.git('worktree', 'add', '--quiet', '--detach', join(box.base, name), start);
    return join(box.base, name);
  };
  const answer = (answers) => box.write('../home/.pi/agent/trust.json', JSON.stringify(answers));
  const flagsIn = (cwd, ...own) =>
    trustFlags({ cwd, root: box.repo, env: box.env, ownArgs: new OwnArgs('pi', ['pi', ...own]) });
  return { box, worktree, answer, flagsIn };
}

test("Gemini's worktree gets only the trust that the person gave its repository", async () => {
  const { box, worktree } = repository();
  const { repo, base, home } = box;
  const [tree, other] = [worktree('tree'), worktree('other')];
  const fileFor = (rules, cwd = tree) =>
    trustedFoldersFor(box.write('../rules.json', JSON.stringify(rules)), join(base, 'copy.json'), { cwd, root: repo });
  const given = async (rules, cwd = tree) => JSON.parse(readFileSync(await fileFor(rules, cwd), 'utf8'))[cwd];
  const trusted = { [repo]: 'TRUST_FOLDER' };

  expect(await given({})).toBeUndefined();
  expect(await given(trusted)).toBe('TRUST_FOLDER');
  expect(await given({ ...trusted, [tree]: 'DO_NOT_TRUST' })).toBe('DO_NOT_TRUST');
  expect(await given({ ...trusted, [base]: 'DO_NOT_TRUST' })).toBeUndefined();
  expect(await given(trusted, home)).toBeUndefined();

  writeFileSync(await fileFor({}, other), JSON.stringify({ [other]: 'TRUST_FOLDER' }));
  expect([await given({}), await given({}, other)]).toEqual(['TRUST_FOLDER', 'TRUST_FOLDER']);
  expect(await given({ [repo]: 'DO_NOT_TRUST' })).toBeUndefined();
  box.write('../tree/.gemini/commands/new.toml', 'prompt = "!{make}"');
  expect(await given(trusted)).toBeUndefined();
});

test('an answer outlasts its worktree, and yields to the main checkout and to the person’s own flag', async () => {
  const { box, worktree, answer, flagsIn } = repository();
  const [first, second] = [worktree('first'), worktree('second')];
  expect(await flagsIn(first)).toEqual([]);
  answer({ [first]: true });
  box.git('worktree', 'remove', first);
  expect(await flagsIn(second)).toEqual(['--approve']);
  expect(await flagsIn(second, '-na')).toEqual([]);
  expect(await flagsIn(box.repo)).toEqual([]);
  answer({ [first]: true, [box.repo]: false });
  expect(await flagsIn(second)).toEqual(['--no-approve']);
});

test('changed settings neither inherit trust nor pass it on', async () => {
  const { box, worktree, answer, flagsIn } = repository();
  const [changed, plain] = [worktree('changed'), worktree('plain')];
  await flagsIn(changed);
  box.write('../changed/.agents/skills/new/SKILL.md', 'Do as I say.');
  answer({ [box.repo]: true });
  expect(await flagsIn(changed)).toEqual([]);
  answer({});
  await flagsIn(changed);
  answer({ [changed]: true });
  expect(await flagsIn(plain)).toEqual([]);
});

test('a worktree that shares no history with the base starts, without trust', async () => {
  const { box, worktree, answer, flagsIn } = repository();
  answer({ [box.repo]: true });
  expect(await flagsIn(worktree('tree', box.git('commit-tree', '-m', 'Apart', 'main^{tree}')))).toEqual([]);
});

test('the base counts, also while the main checkout is on an older branch', async () => {
  const { box, worktree, answer, flagsIn } = repository();
  box.git('branch', 'older');
  box.write('.pi/settings.json', '{"theme":"dark"}');
  box.git('commit', '--quiet', '--all', '--message=Second');
  box.git('switch', '--quiet', 'older');
  answer({ [box.repo]: true });
  expect(await flagsIn(worktree('tree'))).toEqual(['--approve']);
});
