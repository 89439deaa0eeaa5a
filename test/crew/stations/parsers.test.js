import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Mailbox } from '../../../src/crew/mail/mailbox.ts';
import { readAccess } from '../../../src/crew/stations/access.ts';
import { decode, packetSchema } from '../../../src/crew/stations/link/packets.ts';
import { oneLine } from '../../../src/protocol/text.ts';
import { seeded } from '../../support/arbitraries.js';
import { letter } from '../../support/stations.js';

const hostile = fc.string({ unit: fc.constantFrom(...'a./\\ -$;:]\0\n\x1b\u202e'), maxLength: 4 });
const read = (text) => decode(packetSchema, Buffer.from(text));

test('whatever a letter holds, its names are plain words and its files stay on the board', () => {
  const taken = { names: 0, files: 0 };
  const check = (field, value, name) => {
    const named = read(letter({ [field]: value }));
    if (named) expect(named[field]).toMatch(/^\w[\w.-]*$/);
    const filed = read(letter({ files: [{ name, size: 0, digest: 'a'.repeat(64), key: 'a'.repeat(64) }] }));
    if (filed) expect(dirname(join('/board', oneLine(filed.files[0].name)))).toBe('/board');
    taken.names += Number(Boolean(named));
    taken.files += Number(Boolean(filed));
  };
  fc.assert(fc.property(fc.constantFrom('crew', 'from', 'to'), hostile, hostile, check), seeded(2000));
  expect(Math.min(taken.names, taken.files)).toBeGreaterThan(10);
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string()), (text) => read(text) === undefined),
    seeded(300),
  );
});

test.each([
  ['nats://hub.invalid:4222', 'needs both'],
  ['tls://hub.invalid:4222', 'needs both'],
  ['nats://127.0.0.1.invalid', 'needs both'],
  ['nats://me:hush@127.0.0.1', /^A password in the URL(?!.*hush)/],
  ['http://127.0.0.1', 'Write the server as'],
])('%s is refused', (url, cause) => {
  expect(() => readAccess({ url }, '/')).toThrow(cause);
});

test("a remote crew's last number outlives the archiving of its messages", () => {
  const dir = mkdtempSync(join(tmpdir(), 'crew-'));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const mailbox = new Mailbox(dir);
  const draft = { from: 'x', label: null, to: 'ada', text: 'x'.repeat(400), status: 'failed', reason: null };
  const [old] = mailbox.add(
    [1, 7].map((seq) => ({ ...draft, receipt: 'failed', remote: { way: 'in', crew: 'a:b', seq } })),
  );
  for (let round = 0; round < 3; round++) mailbox.add(Array(600).fill(draft));
  const reopened = new Mailbox(dir);
  expect([reopened.find(old.id), reopened.lastSeq('in', 'a:b')]).toEqual([undefined, 7]);
});
