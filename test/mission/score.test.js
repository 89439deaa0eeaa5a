import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parseJudgements } from '../../src/mission/score/judgements.ts';
import { coherenceReport } from '../../src/mission/score/report.ts';
import { scoreFolder } from '../../src/mission/score/score.ts';
import { document } from '../support/handoff.js';
import { Sandbox } from '../support/sandbox.js';

const DIR = '.claude/pipeline/login';
const REPORT = `${DIR}/coherence-report.md`;

/** The planner has 6 edges, the designer 2, the developer 2 and QA 1. Nobody cites #risks or #motion. */
const FEATURE = {
  '01-plan.md': {
    headings: ['Scope', 'Acceptance criteria', 'Risks'],
    outputs: [
      '01-plan.md#scope → designer + developer',
      '01-plan.md#acceptance-criteria → developer, qa-tester and reviewer (all of them)',
      '01-plan.md#risks → reviewer',
    ],
  },
  '02-design.md': {
    headings: ['Components', 'Motion'],
    inputs: ['01-plan.md#scope'],
    outputs: ['02-design.md#components → developer', '02-design.md#motion → developer'],
  },
  '03-dev-notes.md': {
    headings: ['Changes'],
    inputs: ['01-plan.md#scope', '01-plan.md#acceptance-criteria', '02-design.md#components'],
    outputs: ['03-dev-notes.md#changes → qa-tester + reviewer (two files)'],
  },
  '04-qa-report.md': {
    headings: ['Findings'],
    inputs: ['01-plan.md#acceptance-criteria', '03-dev-notes.md#changes'],
    outputs: ['04-qa-report.md#findings → reviewer'],
  },
  '06-review.md': {
    headings: ['Verdict'],
    inputs: ['01-plan.md#acceptance-criteria', '03-dev-notes.md#changes', '04-qa-report.md#findings'],
    outputs: ['06-review.md#verdict → user'],
  },
};

function prepared(documents) {
  const box = new Sandbox();
  for (const [name, content] of Object.entries(documents))
    box.write(`${DIR}/${name}`, typeof content === 'string' ? content : document(content));
  return box;
}

const edges = ({ actual_edges, possible_edges }) => `${actual_edges}/${possible_edges}`;
const flagsOf = ({ flags }) => flags.map(({ flag, file, anchor }) => `${flag} ${anchor ?? file}`);

/** The planner hands `possible` outputs to the developer, who cites `actual` of them. */
function handing(actual, possible) {
  const headings = Array.from({ length: possible }, (_, index) => `p${index}`);
  const references = headings.map((heading) => `01-plan.md#${heading}`);
  return {
    '01-plan.md': { headings, outputs: references.map((reference) => `${reference} → developer`) },
    '03-dev-notes.md': { inputs: references.slice(0, actual) },
  };
}

test('9 of 11 edges are 82, Normal, and nothing is written', async () => {
  const box = prepared(FEATURE);
  expect(await box.crew('score', DIR)).toMatch(
    /^Coordination Score: 82% — Normal \(9\/11 edges, 0 fabrications, 2 gaps\)\n\nGaps \(2\)\n.*#risks/,
  );
  expect(await box.json('score', DIR)).toMatchObject({
    score: 82,
    band: 'Normal',
    possible_edges: 11,
    actual_edges: 9,
    gaps: [
      { agent: 'planner', anchor: '01-plan.md#risks', addressed_to: ['reviewer'] },
      { agent: 'designer', anchor: '02-design.md#motion', addressed_to: ['developer'] },
    ],
    fabrications: [],
    orphans: [],
    flags: [],
    agents: { developer: { citations_in: 2, citations_out: 3, outputs: 1, hr_compliant: true } },
  });
  expect(readdirSync(join(box.repo, DIR))).toEqual(Object.keys(FEATURE));
});

test.each([
  [179, 200, 90, 'Healthy', []],
  [8, 9, 89, 'Normal', []],
  [7, 10, 70, 'Normal', []],
  [9, 13, 69, 'Suspicious', []],
  [1, 2, 50, 'Suspicious', []],
  [49, 100, 49, 'Theater', []],
  [1, 5, 20, 'Theater', []],
  [1, 6, 17, 'Theater', ['planner']],
  [0, 1, 0, 'Theater', ['developer']],
  [0, 0, 0, 'Theater', ['developer']],
])('%i of %i edges are %i, %s, with the orphans %j', async (actual, possible, score, band, orphans) => {
  expect(await prepared(handing(actual, possible)).json('score', DIR)).toMatchObject({
    score,
    band,
    orphans: orphans.map((agent) => ({ agent })),
  });
});

test('the user, oneself, a skipped stage, an earlier one and a repeat make no edge', async () => {
  const score = await prepared({
    '01-plan.md': {
      headings: ['A', 'B'],
      inputs: ['03-impl.md#asked'],
      outputs: ['01-plan.md#a → developer + user + planner', './01-plan.md#a → Developer', '01-plan.md#b → designer'],
    },
    '03-impl.md': {
      headings: ['Asked', 'Told'],
      inputs: ['01-plan.md#a', `${DIR}/01-plan.md#a`],
      outputs: ['03-impl.md#asked → planner', '03-impl.md#told → planner'],
    },
  }).json('score', DIR);
  expect([edges(score), score.gaps, score.orphans]).toEqual(['2/2', [], []]);
  expect(score.unscored.map(({ anchor }) => anchor)).toEqual(['01-plan.md#b', '03-impl.md#told']);
});

test('a byline wins over a name, and only the documents of the run count', async () => {
  const record = { inputs: ['01-plan.md#p0'] };
  const ignored = ['report.md', 'second-opinion.md', 'coherence-report.md', 'old/03-dev-notes.md', 'notes.txt'];
  const score = await prepared({
    '01-plan.md': handing(0, 1)['01-plan.md'],
    '02-design.md': record,
    '02-references.md': '# Links\n',
    '04-qa.md': record,
    '06-review.md': { by: 'developer', ...record },
    '08-translator.md': record,
    'arch-review.md': record,
    ...Object.fromEntries(ignored.map((name) => [name, { by: 'nobody' }])),
  }).json('score', DIR);
  expect(Object.keys(score.agents).join(' ')).toBe('planner designer qa-tester developer translator architect');
  expect([edges(score), score.flags]).toEqual(['1/1', []]);
});

test.each([
  ['MISSING_HANDOFF_RECORD', (text) => text.replace(/## Handoff[\s\S]*/, '~~~\n$&~~~\n')],
  ['INCOMPLETE_HANDOFF_RECORD', (text) => text.replace(/- Kept.*/, '')],
])('with %s the developer loses its 3 citations and its 2 edges', async (flag, spoil) => {
  const box = prepared({ ...FEATURE, '03-dev-notes.md': spoil(document(FEATURE['03-dev-notes.md'])) });
  const score = await box.json('score', DIR);
  expect([score.score, edges(score), flagsOf(score)]).toEqual([44, '4/9', [`${flag} 03-dev-notes.md`]]);
  expect(score.agents.developer.hr_compliant).toBe(false);
});

test('a malformed item loses only its own edge', async () => {
  const notes = document(FEATURE['03-dev-notes.md']).replace('→', '->');
  const score = await prepared({ ...FEATURE, '03-dev-notes.md': notes }).json('score', DIR);
  expect([score.score, edges(score), flagsOf(score)]).toEqual([73, '8/11', ['MALFORMED_INPUTS 03-dev-notes.md']]);
});

test('an absent anchor is a fabrication, a missing file is left out, and no link out is followed', async () => {
  const real = ['01-plan.md#p0', 'harness/rules.md#style', 'README.md#use', 'src/a.ts#login'];
  const box = prepared({
    '01-plan.md': { headings: ['P0'], outputs: ['01-plan.md#p0 → developer', 'gone.md#a → developer'] },
    '03-dev-notes.md': { inputs: [...real, '01-plan.md#p9', 'out/secret.md#key', 'linked.md#key'] },
  });
  box.write('.claude/harness/rules.md', '# Style\n');
  box.write('README.md', '# Use\n');
  box.write('src/a.ts', '');
  symlinkSync(box.write('../outside/secret.md', '# Key\n'), join(box.repo, DIR, 'linked.md'));
  symlinkSync(join(box.base, 'outside'), join(box.repo, 'out'));
  const score = await box.json('score', DIR);
  expect([score.score, Object.keys(score.agents)]).toEqual([100, ['planner', 'developer']]);
  expect(score.fabrications).toMatchObject([{ agent: 'developer', anchor: '01-plan.md#p9' }]);
  expect(flagsOf(score)).toEqual([
    'MISSING_FILE gone.md#a',
    'FABRICATION 01-plan.md#p9',
    'MISSING_FILE out/secret.md#key',
    'MISSING_FILE linked.md#key',
  ]);
});

test("sources resolve in a worktree, and the harness beside the run's folder", () => {
  const box = prepared({ '03-dev-notes.md': { inputs: ['harness/rules.md#style', 'src/new.ts#a', 'src/old.ts#a'] } });
  for (const path of ['.claude/harness/rules.md', 'src/old.ts', '../tree/src/new.ts']) box.write(path, '# Style\n');
  expect(flagsOf(scoreFolder(join(box.repo, DIR), join(box.base, 'tree')))).toEqual(['MISSING_FILE src/old.ts#a']);
});

test('judgements stand beside the score, and survive --write', async () => {
  const box = prepared(FEATURE);
  const { judgements } = parseJudgements(`## Judgements
- CONFIRMED 9/10 \`01-plan.md#scope\` → \`src/a.ts:3\` has \`\`\` in \x1b[2Jit
- MISSING_IN_CODE 7/10 \`01-plan.md#risks\` → \`src/a.ts\` no limit
- MISSING_IN_CODE 6/10 \`02-design.md#motion\` → \`src/a.css\` perhaps elsewhere`);
  const report = coherenceReport(scoreFolder(join(box.repo, DIR), box.repo), judgements);
  expect(report).toMatch(
    /Coordination Score: 82% \(9\/11 edges\)\n- Status: Normal\n- Fabrications: 1\n[\s\S]*## Gaps \(2\)/,
  );
  box.write(REPORT, report);
  const out = await box.crew('score', DIR, '--write');
  expect(out).toMatch(/82% — Normal \(9\/11 edges, 1 fabrication, 2 gaps\)[\s\S]*perhaps elsewhere/);
  expect(out).not.toContain('\x1b');
  expect([box.read(REPORT), readdirSync(join(box.repo, DIR)).length]).toEqual([report, 6]);
  expect(JSON.parse(/```json([\s\S]*?)```/.exec(report)[1])).toEqual(await box.json('score', DIR));
});

test("--write takes over the judgements of another tool's report, and keeps that report", async () => {
  const verification = { from: 'planner', to: 'developer', status: 'MISSING_IN_CODE', evidence: 'No limit.' };
  const theirs = `Score: 99%\n\`\`\`json\n${JSON.stringify({ code_verifications: [verification] })}\n\`\`\`\n`;
  const box = prepared({ ...FEATURE, 'coherence-report.md': theirs });
  const { stderr } = await box.run(['score', DIR, '--write']);
  expect(box.read(/kept as (.*)\./.exec(stderr)[1])).toBe(theirs);
  expect(await box.json('score', DIR)).toMatchObject({
    score: 82,
    code_verifications: [verification],
    fabrications: [{ kind: 'MISSING_IN_CODE' }],
  });
});

test.each([
  ['nowhere', {}, 2, 'There is no folder nowhere'],
  ['.claude', {}, 0, 'holds no documents'],
  [DIR, { 'coherence-report.md': '```json\n{ broken\n```\n' }, 0, 'cannot be read'],
  [DIR, { 'big.md': 'x'.repeat(5 << 20) }, 2, 'over the limit of 4 MiB'],
])('scoring %s says what is wrong (%#)', async (dir, more, exitCode, cause) => {
  expect(await prepared({ ...FEATURE, ...more }).run(['score', dir])).toMatchObject({
    exitCode,
    stderr: expect.stringContaining(cause),
  });
});

test.each([
  ['every section is invented', { real: 0, invented: 2 }, 'Theater'],
  ['one section in twenty is invented', { real: 19, invented: 1 }, 'Normal'],
  ['most files are invented', { real: 1, files: 3 }, 'Theater'],
  ['nothing is invented', { real: 2 }, 'Healthy'],
])('a score of 100 where %s', async (_, { real, invented = 0, files = 0 }, band) => {
  const box = new Sandbox();
  const names = (count, name) => Array.from({ length: count }, (_, index) => name.replace('N', index));
  const cited = [...names(real, '01-plan.md#sN'), ...names(invented, '01-plan.md#xN'), ...names(files, 'goneN.js#f')];
  const outputs = cited.map((reference) => `${reference} → developer`);
  box.write(`${DIR}/01-plan.md`, document({ headings: names(real, 'sN'), outputs }));
  box.write(`${DIR}/03-dev-notes.md`, document({ inputs: cited }));
  expect(await box.json('score', DIR)).toMatchObject({ score: 100, band });

  const { judgements } = parseJudgements('## Judgements\n\n- MISSING_IN_CODE 9/10 `01-plan.md#s0` → `a.js:1` is empty');
  box.write(REPORT, coherenceReport(scoreFolder(join(box.repo, DIR), box.repo), judgements));
  expect(await box.json('score', DIR)).toMatchObject({ score: 100, band: band === 'Theater' ? band : 'Normal' });
});
