import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isBlocking, verdictOf } from '../../../src/mission/pipeline/findings.ts';
import { beginChecks, MAX_REVISIONS, take } from '../../../src/mission/pipeline/progress.ts';
import { filesIn, scoreIn } from '../../../src/mission/pipeline/read-fields.ts';
import { readFindings } from '../../../src/mission/pipeline/read-findings.ts';
import { withVerdict } from '../../../src/mission/pipeline/write-statement.ts';
import { seeded } from '../../support/arbitraries.js';

const findingsIn = (text) => readFindings(text).findings;
const finding = fc.record({
  vector: fc.integer({ min: 1, max: 3 }),
  severity: fc.constantFrom('blocking', 'blocking', 'nit', 'fyi'),
  form: fc.constantFrom(
    '- WORD: x y',
    '* **Word**: x y',
    '1. [WORD] x y',
    '- 🔴 WORD x y',
    '- word — x y',
    '### WORD: x y',
    '### 2. WORD: x y',
    '**WORD**: x y',
    '    - WORD: x y',
    '- F1 (WORD): x y',
    '| 1 | WORD | x y |',
    '- **WORD**\n  x y',
    '### Word findings\n\n- x y\n### Next',
    '### x y\n\n- **Severity:** Word',
  ),
});
const noise = fc.constantFrom(
  '',
  'High traffic is fine.',
  '- Low risk here',
  '- Blocking: none',
  '- BLOCKING: None found.',
  '- **Critical:** 0 findings',
  '### Critical (0)\n### Next',
  '### BLOCKING\n\nNone.\n### Next',
  '- BLOCKING (resolved): x',
  '- ~~BLOCKING: x~~ fixed',
  '- Blocking: 0, Nits: 2',
  'No CRITICAL or HIGH findings.',
  '| HIGH | 0 |',
  '- 0 CRITICAL findings\n- Fine',
  '- 0 CRITICAL, 0 HIGH, 2 MEDIUM',
  '### High-level design',
  '```\n- BLOCKING: quoted\n```',
  '- Verdict: **APPROVED**',
  '- Blocking: 0 | Nits: 0 | FYI: 0',
);

test('the verdict follows from the findings, however they are written and whatever is claimed', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(finding, noise), { maxLength: 9 }), (items) => {
      const spell = ({ form, severity }) => form.replace('WORD', severity.toUpperCase()).replace(/word/i, severity);
      const text = items
        .map(([each, more]) => `## Vector ${each.vector}: Name\n\n${spell(each)}\n${more}\n`)
        .join('\n');
      const { findings: found, claims } = readFindings(text);
      expect(claims).toEqual([]);
      expect(found).toEqual(items.map(([{ vector, severity }]) => ({ vector, severity, title: 'x y' })));
      const blocking = found.filter(({ severity }) => severity === 'blocking');
      const verdict =
        blocking.filter(({ vector }) => vector === 1).length >= 3
          ? 'REJECT'
          : blocking.length > 0
            ? 'REVISE'
            : 'APPROVED';
      expect(verdictOf(found, true)).toBe(verdict);
      const stamped = withVerdict(text, found, verdict);
      expect(stamped.match(/Verdict: \*\*\w+/g)).toEqual([`Verdict: **${verdict}`]);
      expect(findingsIn(stamped)).toEqual(found);
    }),
    seeded(300),
  );
});

test.each([
  '- BLOCKER: x',
  '- BLOCKING: None of the routes check it',
  '- HIGH: No limit',
  '- HIGH: 3 routes leak',
  '## CRITICAL: x',
  '### Blockers\n\nIt leaks.',
  '- BLOCKING: Nothing checks the token',
  '- BLOCKING: No tests found for the route',
  '- BLOCKING: No, the token is logged',
  '- BLOCKING: No risks identified in the plan',
  '- MAJOR: x',
  '- **Major**: x',
  '- [P1] x',
  '- Must fix: x',
  '### Serious issues\n\n- x',
  '- Blocking issues: the token is logged',
  '- Criterion 2: Unmet\n- MAJOR: x',
  '- Unmet (MAJOR): refuses big files',
  '1. Refuses big files — **not met**',
  '| 2 | Refuses big files | Unmet | MAJOR |',
  '- Refuses big files: partially met.',
  '## Acceptance criteria\n\n| 2 | Refuses big files | FAIL |',
  '## Acceptance criteria\n\n### Uploads\n\n- ❌ Refuses big files',
])('%j blocks', (text) => expect(findingsIn(text).map(isBlocking)).toEqual([true]));

test.each([
  '- BLOCKING: none found',
  'BLOCKING: none found in this diff.',
  '- **BLOCKING:** None found. All three routes check the token.',
  '- BLOCKING: none (I read every route)',
  '- BLOCKING: None that I could find',
  '- BLOCKING: nothing to report',
  '- BLOCKING: No blocking problems were identified',
  '- BLOCKING: I found no issues',
  '- BLOCKING issues: none found',
  '- Blockers: none',
  '- CRITICAL: not applicable',
  '- HIGH: N/A — there is no input',
  '### BLOCKING\n\n_None so far._',
  '| BLOCKING | none | - |',
  '- MAJOR: none',
  '- BLOCKING: none found, all is well',
  '- BLOCKING (resolved): criterion 2: unmet',
  'No MAJOR or CRITICAL findings.',
  '- Major version 2 is fine',
  '- Unmet: 0',
  'There are no unmet criteria.',
  '## Acceptance criteria\n\n| Criterion | Met / Unmet |\n| A bad login fails | met |',
  '## Test map\n\n| bad login | fail | as expected |',
])('%j says that nothing blocks', (text) => expect(readFindings(text)).toEqual({ findings: [], claims: [] }));

test.each(['None in the config crashes it', 'none found, except that it leaks', 'No issues besides the leak'])(
  '"BLOCKING: %s" neither blocks nor passes',
  (title) => expect(readFindings(`- BLOCKING: ${title}`)).toEqual({ findings: [], claims: [title] }),
);

test.each([
  'The second criterion is not met by this change',
  'The leak is a MAJOR one',
  '**Verdict: REVISE**',
  '| Injection | Critical | a.ts |',
  '- Injection, which is CRITICAL',
  'No check: CRITICAL',
  '- Critical: 0, High: 2',
  '- Blocking: 1 | Nits: 0 | FYI: 0',
])('%j is no finding, and is not passed over', (line) =>
  expect(readFindings(line)).toEqual({ findings: [], claims: [line] }),
);

test('only a bare verdict is replaced', () => {
  const text = '- Verdict: the check is bypassed\n\n```yaml\n- verdict: pass\n```\n';
  expect(withVerdict(text, [], 'APPROVED')).toContain(text);
});

test.each([
  ['- Score: 35/100', 10, 3.5],
  ['**Score:** 9 / 10', 100, 90],
  ['Score: **7,5** out of 10', 10, 7.5],
  ['- Score: 82%', 100, 82],
  ['- Score: 35', 10, undefined],
  ['- Score: 9\n- Score: 4', 10, undefined],
  ['- Score: good', undefined, undefined],
])('%j on a scale of %s is %s', (text, scale, score) => expect(scoreIn(text, scale)).toBe(score));

test.each([
  [
    '- `src/a b.ts`: new\n* ./b.ts, to test it\n1. New: `c/`\n  - a remark\n\n## Next\n\n- d.ts',
    ['src/a b.ts', 'b.ts', 'c/'],
  ],
  [
    '- `src/b.ts:42`\n- c.ts, d.ts and src/\n- **e.ts**: x\n- f.ts:3-9 (the loop)',
    ['src/b.ts', 'c.ts', 'd.ts', 'src/', 'e.ts', 'f.ts'],
  ],
  [
    '- **New:**\n  - a.ts: add `login()`\n  - `Makefile`, `b.ts`\n- **/*.md\n- Modify c.ts.',
    ['a.ts', 'Makefile', 'b.ts', '**/*.md', 'c.ts'],
  ],
  ['- new.ts\n- none.ts\n- tests/', ['new.ts', 'none.ts', 'tests/']],
  ['- None.', []],
  ['- No changes needed', []],
  ['Some.', undefined],
])('the files of %j', (list, files) => expect(filesIn(`## files\n\n${list}`)).toEqual({ files, unclear: [] }));

test.each(['Modify the handler in `src/a.ts`', 'my file.ts', 'Everything'])('"%s" is not taken for a path', (item) =>
  expect(filesIn(`## Files\n\n- ${item}`)).toEqual({ files: [], unclear: [item] }),
);

test('whatever its stages find, a run ends, halts or blocks within its limits, and passes only when every check has', () => {
  const steps = ['planner', 'challenge', 'designer', 'challenge', 'build', 'qa', 'reviewer'].map((persona, at) => ({
    persona,
    judge: persona === 'challenge' ? persona : undefined,
    builds: persona === 'build',
    interface: at === 2 || at === 3,
  }));
  const distances = fc.infiniteStream(fc.constantFrom(0, 0, 0, 1, 2));
  fc.assert(
    fc.property(distances, fc.boolean(), fc.integer({ min: 1, max: 4 }), (stream, hasInterface, maxIterations) => {
      let run = {
        steps,
        hasInterface,
        maxIterations,
        at: 0,
        visit: 0,
        iteration: 0,
        fruitless: 0,
        handedIn: {},
        results: {},
        revisions: {},
        task: '001',
      };
      const visits = [];
      while (run.at < steps.length && !run.halt && !run.mend?.limit) {
        visits.push(run.at);
        const distance = [0, 2].includes(run.at) ? 0 : stream.next().value;
        run = steps[run.at].builds
          ? beginChecks(run, run.iteration + 1)
          : take(run, '', { isPass: distance === 0, distance, label: '', issues: [], files: ['a'] });
      }
      const count = (at) => visits.filter((each) => each === at).length;
      expect(Math.max(count(0), count(2))).toBeLessThanOrEqual(1 + MAX_REVISIONS);
      expect(count(4)).toBeLessThanOrEqual(maxIterations);
      expect(hasInterface || count(2) + count(3) === 0).toBe(true);
      if (run.at === steps.length)
        expect([visits.slice(-3), Object.values(run.results).every(({ isPass }) => isPass)]).toEqual([[4, 5, 6], true]);
    }),
    seeded(500),
  );
});
