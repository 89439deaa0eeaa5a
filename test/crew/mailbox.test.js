import { appendFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Mailbox } from '../../src/crew/mail/mailbox.ts';
import { STATUSES } from '../../src/protocol/messages.ts';
import { seeded } from '../support/arbitraries.js';

const draft = (text, status = 'queued') => ({ from: 'person', label: null, to: 'ada', text, status, reason: null });

function scratch() {
  const dir = mkdtempSync(join(tmpdir(), 'crew-mail-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  return dir;
}

test('whatever is attempted, a message begins to be typed at most once, and the journal agrees', () => {
  const steps = fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...STATUSES)), { maxLength: 20 });
  const property = fc.property(steps, (attempts) => {
    const dir = scratch();
    const mailbox = new Mailbox(dir);
    const messages = mailbox.add(['a', 'b', 'c'].map((text) => draft(text)));
    const typed = attempts.filter(
      ([index, status]) => mailbox.advance(messages[index], status) && status === 'submitting',
    );
    expect(new Set(typed.map(([index]) => index)).size).toBe(typed.length);
    expect(new Mailbox(dir).all).toEqual(messages);
  });
  fc.assert(property, seeded(40));
});

test('a torn last line is dropped, and the journal goes on', () => {
  const dir = scratch();
  for (const text of ['one', 'two']) {
    const mailbox = new Mailbox(dir);
    mailbox.add([draft(text)]);
    appendFileSync(join(dir, 'mail.jsonl'), '{"message":{"id":"to');
  }
  expect(new Mailbox(dir).all.map(({ text }) => text)).toEqual(['one', 'two']);
});

test('a journal from a newer crew is refused and left alone', () => {
  const dir = scratch();
  writeFileSync(join(dir, 'mail.jsonl'), '{"version":99}\n');
  expect(() => new Mailbox(dir)).toThrow('newer crew');
});

test('old messages move to archives, and a queued one stays at hand', () => {
  const dir = scratch();
  const mailbox = new Mailbox(dir);
  const [waiting] = mailbox.add([draft('waiting')]);
  const sent = Array.from({ length: 100 }, () =>
    mailbox.add(Array.from({ length: 100 }, () => draft('x', 'failed'))),
  ).flat();
  const again = new Mailbox(dir);
  expect(again.all.length).toBeLessThan(4000);
  expect([...again.openFor('ADA')]).toEqual([waiting]);
  const stored = new Set(
    readdirSync(dir).flatMap((name) => readFileSync(join(dir, name), 'utf8').match(/(?<="id":")\w+/g)),
  );
  expect(sent.filter(({ id }) => !stored.has(id))).toEqual([]);
});
