import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkConfig } from '../../src/project/config/config.ts';
import { CrewError } from '../../src/protocol/errors.ts';
import { findTask } from '../../src/tasks/task.ts';
import { parseTaskFile, withFields } from '../../src/tasks/task-file.ts';
import { advance, stageOf } from '../../src/tasks/transitions.ts';
import { seeded } from '../support/arbitraries.js';
import { Sandbox } from '../support/sandbox.js';

test('however a task file is laid out, it reads the same, and a key that is added and removed leaves no trace', () => {
  const layout = fc.record({
    files: fc.array(fc.stringMatching(/^[a-zé$][a-z\d/*.|:()-]{0,12}$/), { minLength: 1, maxLength: 4 }),
    start: fc.constantFrom('', '\ufeff', '\n'),
    newline: fc.constantFrom('\n', '\r\n'),
    gap: fc.constantFrom('', '\n', '# status: done\n'),
    quote: fc.constantFrom('', '"', "'"),
    comment: fc.constantFrom('', " # it's, so"),
    key: fc.constantFrom('files', 'Files', 'FILES'),
    isInline: fc.boolean(),
  });
  const property = fc.property(layout, ({ files, start, newline, gap, quote, comment, key, isInline }) => {
    const quoted = files.map((entry) => quote + entry + quote);
    const list = isInline
      ? ` [${quoted.join(', ')}]${comment}\n`
      : `\n${quoted.map((entry) => `  - ${entry}${comment}\n${gap}`).join('')}`;
    const body = '# Title\n---\nstatus: done\n';
    const text = `${start}---\nid: 012${comment}\n${gap}${key}:${list}---\n${body}`.replaceAll('\n', newline);
    const marked = withFields(text, { status: 'review' });
    const { fields, ...rest } = parseTaskFile(marked);
    expect({ ...Object.fromEntries(fields), ...rest }).toEqual({
      id: ['012'],
      files,
      status: ['review'],
      title: 'Title',
      body,
    });
    expect(withFields(marked, { status: undefined })).toBe(text);
  });
  fc.assert(property, seeded(300));
});

/** What the steps record along with each event. */
const CHANGES = {
  approve: { status: 'approved' },
  dispatch: {},
  review: {},
  pass: { status: 'done' },
  'send back': {},
  block: {},
  retry: {},
  drop: {},
  close: { merged: 'abc' },
  undo: { merged: undefined },
};
/** The only events that lead into, or out of, the stages that the person guards. */
const ENTRIES = { finished: ['pass'], merged: ['close'] };
const EXITS = { draft: ['approve'], blocked: ['retry', 'drop', 'approve'], merged: ['undo'] };

test('no order of events gets round a guarded stage, and a refused or outdated one changes nothing', () => {
  const box = new Sandbox({ git: false });
  const repository = { project: { root: box.repo, stateDir: `${box.base}/state` }, config: checkConfig({}).config };
  const seen = new Set();
  let count = 100;
  const events = fc.array(fc.constantFrom(...Object.keys(CHANGES)), { minLength: 20, maxLength: 30 });
  const property = fc.property(fc.integer({ min: 0, max: 4 }), events, (lead, rest) => {
    const id = String(count++);
    box.write(`.claude/tasks/${id}-a.md`, '---\nstatus: draft\n---\n');
    for (const event of [...['approve', 'review', 'pass', 'close'].slice(0, lead), ...rest]) {
      const before = findTask(repository, id);
      const step = () => advance(before, event, 'person', CHANGES[event]);
      let expected = before.record;
      try {
        expected = step().record;
      } catch (error) {
        expect(error).toBeInstanceOf(CrewError);
      }
      expect(step).toThrow(CrewError);
      expect(findTask(repository, id).record).toEqual(expected);
      expect(box.read(`.claude/tasks/${id}-a.md`)).toContain(`status: ${expected.status}\n`);
      const [from, to] = [stageOf(before.record), stageOf(expected)];
      seen.add(to);
      if (from !== to) for (const allowed of [ENTRIES[to], EXITS[from]]) expect(allowed ?? [event]).toContain(event);
    }
  });
  fc.assert(property, seeded(20));
  expect(seen.size).toBe(7);
});
