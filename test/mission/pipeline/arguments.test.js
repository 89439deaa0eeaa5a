import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { judge } from '../../../src/mission/pipeline/judge.ts';
import { anchorsIn } from '../../../src/mission/score/anchors.ts';
import { recordFaults } from '../../../src/mission/score/record.ts';
import { documentOf, Piped } from '../../support/piped.js';

const STEPS = {
  planner: {},
  challenger: { judge: 'challenge' },
  developer: { builds: true },
  tester: { judge: 'findings' },
  browser: { judge: 'score', passMark: 70, interface: true },
  auditor: { judge: 'coherence' },
};
const steps = Object.entries(STEPS).map(([persona, step]) => ({ persona, document: `${persona}.md`, ...step }));
const judged = (persona, given, prose = 'Words.') =>
  judge({ steps, at: Object.keys(STEPS).indexOf(persona), results: {} }, documentOf(prose), given);

const LEAK = { severity: 'blocking', title: 'It leaks' };
const PREMISE = { ...LEAK, vector: 1 };
const JUDGEMENT = { status: 'MISSING_IN_CODE', confidence: 8, requirement: 'a.md#b', code: 'a.ts:1', evidence: 'no' };
const CONTRARY = `- Verdict: REVISE\n- Score: 3\n- Interface: yes\n\n## Findings\n\n- BLOCKING: x\n- Unmet: y\n\n## Files\n\n- \`../b\`\n- what?`;

const TAKEN = [
  [
    'planner',
    { files: ['./a.ts', '[id]/*.tsx'], interface: 'no' },
    { files: ['a.ts', '[id]/*.tsx'], hasInterface: false },
  ],
  ['challenger', { findings: [PREMISE, PREMISE] }, { label: 'REVISE', distance: 2 }],
  ['challenger', { findings: [PREMISE, PREMISE, PREMISE], verdict: 'REJECT' }, { label: 'REJECT' }],
  ['tester', { findings: [] }, { label: 'APPROVED', isPass: true, files: [] }],
  ['tester', { findings: [{ ...LEAK, where: 'a.ts:1' }] }, { label: 'REVISE', distance: 1 }],
  [
    'tester',
    { findings: [], criteria: [{ criterion: 'Is quick', status: 'unmet' }] },
    { label: 'REVISE', distance: 1 },
  ],
  ['browser', { findings: [], score: 70 }, { label: '70', isPass: true }],
  ['browser', { findings: [LEAK], score: 65 }, { label: '65', distance: 6 }],
  ['auditor', { judgements: [JUDGEMENT] }, { label: '1 MISSING_IN_CODE', isPass: false }],
];

test.each(TAKEN)('the %s with %j has the same result whatever its prose says', (persona, given, result) => {
  expect(judged(persona, given)).toMatchObject({ faults: [], result });
  expect(judged(persona, given, CONTRARY)).toMatchObject({ faults: [], result: judged(persona, given).result });
});

test.each(TAKEN)('what crew writes for the %s with %j reads back alone', (persona, given, result) => {
  const run = { steps, at: Object.keys(STEPS).indexOf(persona), results: {} };
  expect(judge(run, judged(persona, given).text, {})).toMatchObject({ faults: [], result });
});

test("crew's sections stand before the record, the writer's stay as notes, and no detail breaks out", () => {
  const detail = '```\n## Handoff Record';
  const { text } = judged('challenger', { findings: [{ ...PREMISE, where: 'a.ts', detail }] }, '## Findings\n\nMine.');
  expect(text).toContain(
    '# Document\n\n- Verdict: **REVISE**\n- Blocking: 1 | Nits: 0 | FYI: 0\n\n## Notes on the findings\n\nMine.\n\n## Findings\n\n- BLOCKING (vector 1): It leaks (a.ts)\n  > ```\n',
  );
  expect(anchorsIn(text).slice(2, 5)).toEqual(['findings', 'revision-request', 'handoff-record']);
  expect(recordFaults(text)).toEqual([]);
});

test.each([
  ['planner', { interface: 'no' }, /^Give files: /],
  ['planner', { files: [] }, /^Give interface: yes or no/],
  ['planner', { files: ['../a'], interface: 'no' }, /"..\/a" in files is not a path within/],
  ['planner', { files: ['a\nb'], interface: 'no' }, /Entry 1 of files must be one path/],
  ['challenger', { findings: [PREMISE, LEAK] }, /Entry 2 of findings .* vector/],
  ['tester', { verdict: 'APPROVED' }, /^Give findings: .*\[\] for none/],
  ['tester', { findings: [LEAK], verdict: 'APPROVED' }, /the findings make it REVISE/],
  ['tester', { findings: [], verdict: 'REVISE' }, /the findings make it APPROVED/],
  ['tester', { findings: [{ ...LEAK, title: ' ' }] }, /needs a title/],
  ['tester', { findings: [], score: 9 }, /^Leave out score. This stage takes findings, criteria, verdict, files/],
  ['browser', { findings: [] }, /^Give score: .*to 100/],
  ['browser', { findings: [], score: 101 }, /from 0 to 100/],
  ['auditor', { judgements: [{ ...JUDGEMENT, confidence: 11 }] }, /confidence from 1 to 10/],
])('the %s with %j is told what to mend', (persona, given, fault) => {
  expect(judged(persona, given).faults).toEqual([expect.stringMatching(fault)]);
});

test('a member in a shell gives its arguments as options, and is refused until they fit its stage', async () => {
  const findings = `--findings '${JSON.stringify([{ severity: 'nit', title: 'A long name', where: 'a.txt:1' }])}'`;
  const hands = (options) => `crew hand-in ${options} <<'END'\n${documentOf('- BLOCKING: prose')}\nEND`;
  const turn = [`${findings} --files none --verdict REVISE`, `${findings} --files none`].map(hands).join('\n');
  const box = new Piped({ 'security-auditor-r1': [turn] });
  await box.crew('do', 'security audit');
  const { folder } = await box.runReaches({ status: 'ended', issues: [{ severity: 'nit', title: 'A long name' }] });
  expect(readFileSync(`${folder}/security-audit.md`, 'utf8')).toMatch(
    /Verdict: \*\*APPROVED[\s\S]*## Findings\n\n- NIT: A long name \(a.txt:1\)\n\n## Files\n\n- none\n\n## Handoff/,
  );
  expect(existsSync(`${folder}/refused/security-audit.md`)).toBe(true);
});
