import { once } from 'node:events';
import { connect } from 'node:net';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../src/protocol/limits.ts';
import { encodeFrame, PROTOCOL_VERSION } from '../../src/protocol/wire.ts';
import { cut, seeded } from '../support/arbitraries.js';
import { declarationOf } from '../support/commands.js';
import { Sandbox } from '../support/sandbox.js';

/** These start no program, wait for nothing and name no other machine. */
const OPERATIONS = ['list', 'screen', 'inbox', 'status', 'cost', 'owners', 'runs', 'digest', 'cancel', 'hook event'];
const value = fc.oneof(fc.jsonValue(), fc.constantFrom('ada', '__proto__', '', 0, 0.5, 1e21, true));
const hookEvent = fc.dictionary(
  fc.constantFrom('hook_event_name', 'session_id', 'prompt', 'tool_name', 'tool_input', 'message', 'error'),
  fc.oneof(value, fc.constantFrom('UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'Notification', 'Bash')),
);
const question = fc.constantFrom(...OPERATIONS).chain((op) =>
  fc.record({
    op: fc.constant(op),
    args:
      op === 'hook event'
        ? fc.record({ event: fc.oneof(hookEvent, value).map((event) => JSON.stringify(event)) })
        : fc.dictionary(fc.constantFrom('other', ...Object.keys(declarationOf(op).params)), value, { maxKeys: 2 }),
  }),
);
const spoilt = fc.dictionary(fc.constantFrom('version', 'args', 'cwd', 'env', 'pid', 'terminal'), value, {
  maxKeys: 1,
});
const viewerFrame = fc.oneof(
  value,
  fc.record({
    resize: fc.record({ cols: fc.constantFrom(-1, 1, 2, 80, 1e9), rows: fc.constantFrom(0, 1, 2, 24, 1e9) }),
  }),
);

test('whatever comes over the socket, in whatever pieces, gets an answer and harms nobody', async () => {
  const box = new Sandbox();
  const ada = await box.agent('ada');
  const request = (fields) => encodeFrame({ version: PROTOCOL_VERSION, cwd: box.repo, env: ada.env, ...fields });
  const answerTo = async (pieces) => {
    const socket = connect(box.lock.socket);
    let text = '';
    socket.on('data', (data) => (text += data));
    for (const piece of pieces) if (socket.writable) await new Promise((resolve) => socket.write(piece, resolve));
    if (!socket.readableEnded) await once(socket, 'end');
    return JSON.parse(text.trimEnd().split('\n').at(-1));
  };
  const view = request({ op: 'dashboard', args: {}, env: {}, terminal: { cols: 80, rows: 24 } });
  const bytes = fc.oneof(
    { weight: 6, arbitrary: fc.tuple(question, spoilt).map(([asked, change]) => request({ ...asked, ...change })) },
    fc.string({ unit: 'binary' }).map((text) => `${text}\n`),
    fc.array(viewerFrame, { maxLength: 3 }).map((frames) => `${view}${frames.map(encodeFrame).join('')}?\n`),
  );
  const property = fc.asyncProperty(bytes, fc.array(fc.nat(), { maxLength: 3 }), async (text, cuts) => {
    expect(Object.keys(await answerTo(cut(Buffer.from(text), cuts)))[0]).toMatch(/^(result|error)$/);
  });
  await fc.assert(property, seeded(100));

  const list = request({ op: 'list', args: {} });
  expect(await answerTo([list.padStart(LIMITS.requestBytes + 1)])).toHaveProperty('result');
  expect((await answerTo([list.padStart(LIMITS.requestBytes + 2)])).error).toContain('8 MiB');
  expect(await answerTo([`${'['.repeat(1e5)}${']'.repeat(1e5)}\n`])).toHaveProperty('error');
  expect(await box.member('ada')).toMatchObject({ pid: ada.pid });
}, 600_000);
