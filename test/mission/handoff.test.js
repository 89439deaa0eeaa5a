import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorsIn } from '../../src/mission/score/anchors.ts';
import { parseJudgements } from '../../src/mission/score/judgements.ts';
import { citedIn, RECORD_FORM, recordFaults } from '../../src/mission/score/record.ts';
import { seeded } from '../support/arbitraries.js';
import { document } from '../support/handoff.js';

const SOUND = document({ inputs: ['01-plan.md#limits'], outputs: ['03-dev-notes.md#changes → reviewer'] });

const layout = fc
  .record({
    start: fc.constantFrom('', '\ufeff', '\n\n'),
    space: fc.constantFrom(' ', '\u00a0'),
    pad: fc.constantFrom('', '  ', '\t'),
    newline: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
  })
  .map(
    ({ start, space, pad, newline }) =>
      (text) =>
        start + text.replaceAll(' ', space).replaceAll('\n', pad + newline),
  );

test('the forms that stages are given parse as they are', () => {
  expect([recordFaults(RECORD_FORM), citedIn(RECORD_FORM)]).toEqual([[], ['01-plan.md#limits']]);
  expect(
    parseJudgements(`## Judgements\n${/"(- CONFIRMED.*?)"/.exec(parseJudgements('').faults[0])[1]}`),
  ).toMatchObject({ judgements: [{ status: 'CONFIRMED' }], faults: [] });
});

test('anchors follow the headings', () => {
  const text = '# 2. Rate limits!\n## `Plan` & co ##\n## 수용 기준\n## A\n## A\n## A-1\n## A\n```\n# Code\n```\n#tag';
  expect(anchorsIn(text)).toEqual(['2-rate-limits', 'plan--co', '수용-기준', 'a', 'a-1', 'a-1-1', 'a-2']);
});

test.each([
  ['Handoff Record', 'Handoff record', /^Line 1: write exactly the heading "## Handoff Record"/],
  ['## Handoff Record', '', /^Line 8: the document ends without a record/],
  ['## Handoff Record', '```\n$&', /^Line 2: the record is inside a code fence/],
  ['Inputs consumed', 'Inputs Consumed', /^Line 2: write exactly the heading "### Inputs consumed"/],
  ['### Decisions', '## Other\n$&', /^Line 1: the record lacks the heading "### Decisions NOT/],
  [/- Kept.*/, '', /^Line 6: no item follows/],
  ['- `01', '* `01', /^Line 3: .*begin with "- "/],
  ['→ used', '-> used', /^Line 3: .*U\+2192/],
  ['#limits', '', /^Line 3: .*#anchor/],
  ['`01-plan.md#limits`', 'the plan', /^Line 3: .*backticks/],
  ['01-plan', '/etc/plan', /^Line 3: .*absolute/],
  ['01-plan', '~/plan', /^Line 3: .*absolute/],
  ['01-plan', 'https://example.invalid/plan', /^Line 3: .*URL/],
  ['01-plan', 'src/../../plan', /^Line 3: .*leaves the repository/],
  ['reviewer', '(anyone)', /^Line 5: .*no recipient/],
  ['. Reason:', ' because', /^Line 7: .*Reason/],
])('with %s as %j, the one fault names its line and cause', (before, after, fault) => {
  expect(recordFaults(SOUND.replace(before, after))).toEqual([expect.stringMatching(fault)]);
});

test('a record reads the same in any layout, whatever stands around it', () => {
  const reference = fc.stringMatching(/^[a-z\d]{1,8}(\/[a-zé]{1,5})?\.md#[a-z\d한-]{1,12}$/);
  const decoy = document({ inputs: ['decoy.md#a'] });
  const before = fc.constantFrom('', decoy, '# Title\n');
  const after = fc.constantFrom(
    '',
    `\`\`\`\`md\n\`\`\`\n${decoy}\`\`\`\n\`\`\`\`\n`,
    '### Coordination signals (optional)\n- Deferred: caching\n',
    '  - a detail\n## Appendix\n### Inputs consumed\n- loose\n',
  );
  const property = fc.property(fc.uniqueArray(reference), before, after, layout, (inputs, head, tail, lay) => {
    const text = lay(head + document({ inputs }) + tail);
    expect([citedIn(text), recordFaults(text)]).toEqual([inputs, []]);
  });
  fc.assert(property, seeded(300));
});

test('every heading gets an anchor of its own', () => {
  const property = fc.property(fc.array(fc.stringMatching(/^[aA1][aA1 .-]{0,3}$/)), layout, (titles, lay) => {
    const anchors = anchorsIn(lay(titles.map((title) => `## ${title}\n`).join('')));
    expect(new Set(anchors).size).toBe(titles.length);
    expect(anchors.join('')).toMatch(/^[a\d-]*$/);
  });
  fc.assert(property, seeded(300));
});

test('judgements read back as they were written, and every other item is a fault', () => {
  const word = fc.stringMatching(/^[a-z][a-z\d#:./]{0,12}$/);
  const status = fc.constantFrom('CONFIRMED', 'PARTIAL', 'MISSING_IN_CODE', 'DONE');
  const entry = fc.record({ from: word, to: word, status, confidence: fc.nat(11), evidence: word });
  const property = fc.property(fc.array(entry, { minLength: 1 }), layout, (entries, lay) => {
    const lines = entries.map((e) => `- ${e.status} ${e.confidence}/10 \`${e.from}\` → \`${e.to}\` ${e.evidence}\n`);
    const sound = entries.filter(({ status, confidence }) => status !== 'DONE' && confidence >= 1 && confidence <= 10);
    const { judgements, faults } = parseJudgements(lay(`## Judgements\n${lines.join('')}`));
    expect([judgements, faults.length]).toEqual([sound, entries.length - sound.length]);
  });
  fc.assert(property, seeded(200));
  expect(parseJudgements('All is well.').faults).toEqual([expect.stringContaining('## Judgements')]);
  expect(parseJudgements('## Judgements\n- none').faults).toEqual([]);
});

test('whatever is spliced into a record, each fault has a line and no control character', () => {
  const property = fc.property(fc.nat(SOUND.length), fc.nat(20), fc.string({ unit: 'binary' }), (at, cut, noise) => {
    const faults = recordFaults(SOUND.slice(0, at) + noise + SOUND.slice(at + cut));
    expect(faults.filter((fault) => !/^Line \d+: \P{Cc}+\.$/u.test(fault))).toEqual([]);
  });
  fc.assert(property, seeded(500));
});
