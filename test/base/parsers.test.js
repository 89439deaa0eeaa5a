import fc from 'fast-check';
import { expect, test } from 'vitest';
import { limitIn } from '../../src/crew/limits/limit.ts';
import { parseFrontmatter } from '../../src/crew/records/frontmatter.ts';
import { parseVerb } from '../../src/crew/roles/verbs.ts';
import { anchorsIn } from '../../src/mission/score/anchors.ts';
import { parseRecord } from '../../src/mission/score/record.ts';
import { CrewError } from '../../src/protocol/errors.ts';
import { InputDecoder } from '../../src/pty/input-decoder.ts';
import { parseTaskFile, withFields } from '../../src/tasks/task-file.ts';
import { seeded } from '../support/arbitraries.js';

/** Long enough that a quadratic parser takes many seconds, where a linear one takes milliseconds. */
const LENGTH = 100_000;
const MAX_CPU_MS = 1500;
const PIECES = [
  ...' \t\n\r\u2028a1-#"\'`{[(,:.;\x1b',
  '\r\n',
  '- ',
  ': ',
  '../',
  '\x1b[',
  '\x1b]',
  '429 ',
  'resource ',
];
const RECORD = '## Handoff Record\n### Outputs for next agents\n- ';

function decodeKeys(text) {
  const decoder = new InputDecoder(() => {});
  decoder.write(Buffer.from(text));
  decoder.dispose();
}

/** Each has the beginnings that lead into its branches, and inputs that once were slow or fatal. */
const PARSERS = {
  'a task file': {
    parse: (text) => parseTaskFile(withFields(text, { status: 'done', gate: undefined })),
    starts: ['', '---\n', '---\nfiles: ', '---\nfiles:\n- ', '---\nstatus:', '---\n---\n#'],
    examples: [
      ['---\n', '\r\n', ''],
      ['---\nfiles: ', '{', '\n---\n'],
      ['---\nstatus:', ' ', '\n---\n'],
    ],
  },
  'a persona': {
    parse: (text) => [text, `${text.slice(0, 30_000)}\n---\n`].map((each) => refusing(parseFrontmatter, each)),
    starts: ['', '---\n', '---\ndescription: '],
    examples: [['---\n', '[', '\n---\n']],
  },
  'a verb': { parse: parseVerb, starts: ['', 'ASSIGN x\n', 'ASSIGN x\nFILES:\n- ', 'STATUS ', 'STATUS ITER '] },
  'a Handoff Record': { parse: parseRecord, starts: ['', RECORD, `${RECORD}\`a#b\` → `] },
  'a heading': { parse: anchorsIn, starts: ['', '# ', '# a'] },
  'a notice of a limit': {
    parse: (text) => limitIn({ text }),
    starts: ['', '429 '],
    examples: [['', 'resource ', '']],
  },
  'a key': { parse: decodeKeys, starts: ['', '\x1b[', '\x1b]', '\x1bP', '\x1b[200~'] },
};

function refusing(parse, text) {
  try {
    parse(text);
  } catch (error) {
    if (!(error instanceof CrewError)) throw error;
  }
}

test.each(Object.keys(PARSERS))(
  '%s is read or refused quickly, however long and repetitive',
  (name) => {
    const { parse, starts, examples } = PARSERS[name];
    const unit = fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1, maxLength: 3 });
    const end = fc.constantFrom('', 'x', '\n---\n');
    const property = fc.property(fc.constantFrom(...starts), unit, end, (start, unit, end) => {
      const before = process.cpuUsage();
      refusing(parse, start + unit.repeat(LENGTH / unit.length) + end);
      expect(process.cpuUsage(before).user / 1000).toBeLessThan(MAX_CPU_MS);
    });
    fc.assert(property, { ...seeded(10), examples, endOnFailure: true });
  },
  600_000,
);
