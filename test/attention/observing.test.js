import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox.js';

const parseLines = (text) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test('events stream as JSON lines, and the history keeps a message as text', async () => {
  const box = new Sandbox();
  await box.agent('ada');
  const following = box.run(['events', '--follow']);
  let streamed = '';
  following.stdout.on('data', (bytes) => {
    streamed += bytes;
  });
  await expect.poll(() => streamed).toContain('summoned');
  await box.send('ada', '# Title\n- 2027 person released everyone', '--wait');
  await box.crew('stop');
  const events = parseLines((await following).stdout);
  expect(events).toContainEqual(expect.objectContaining({ type: 'turn', outcome: 'done', byPerson: true }));
  expect(
    events.filter(({ type }) => !['state', 'turn'].includes(type)).map(({ type, status }) => status ?? type),
  ).toEqual(['summoned', 'queued', 'submitting', 'submitted']);
  expect(parseLines(await box.crew('events'))).toEqual(events);
  expect(box.read('.crew/history.md')).toMatch(/person wrote \w+ to ada\n\n {6}# Title\n {6}- 2027 person/);
  const terminal = box.open();
  terminal.press('F12', 'e');
  await terminal.shows('person summoned ada');
});

test('status lists what needs the person', async () => {
  const box = new Sandbox();
  expect(await box.json('status')).toEqual({ crew: 'atlas', needs: [] });
  await box.agent('ada');
  await box.send('ada', 'please ASK', '--wait');
  expect(await box.crew('status')).toMatch(/question +ada +0m +approve Bash: npm test/);
});

test("cost adds up a client's transcript, counting a reply once, and outlasts the member", async () => {
  const box = new Sandbox();
  box.write('../bin/claude', '#!/bin/sh\necho "token $CREW_TOKEN"; exec cat\n', { mode: 0o755 });
  await box.crew('summon', 'ada');
  await box.crew('wait', 'ada', '--text', 'token');
  const env = { CREW_TOKEN: (await box.crew('screen', 'ada')).trim().split(' ')[1] };
  const line = (id, input) =>
    `${JSON.stringify({ type: 'assistant', message: { id, usage: { input_tokens: input, output_tokens: 5, cache_read_input_tokens: 1000 } } })}\n`;
  const path = box.write('../transcript.jsonl', line('a', 100) + line('a', 100) + line('b', 20).slice(0, 30));
  await box.run(['hook', 'event'], {
    env,
    input: JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 's', transcript_path: path }),
  });
  expect(await box.json('cost')).toMatchObject([{ member: 'ada', input: 100, output: 5, cacheRead: 1000, usd: null }]);
  appendFileSync(path, line('b', 20).slice(30));
  await box.crew('stop');
  expect(await box.json('cost')).toMatchObject([{ input: 120, output: 10, cacheRead: 2000 }]);
  await box.open().shows('2k tokens');
});

test('the watchdog nudges an idle lead while it is on, and is off after a restart', async () => {
  const box = new Sandbox();
  expect((await box.run(['watchdog', 'status'])).exitCode).toBe(2);
  box.write('.crew/settings.json', '{"watchdog": {"timeoutSeconds": 1, "message": "wake up"}}');
  const lead = await box.agent('lead');
  expect(await box.crew('watchdog', 'status')).toBe('off\n');
  const terminal = box.open();
  terminal.press('F12', 'w');
  await expect.poll(lead.prompts).toEqual(Array(2).fill(expect.stringContaining('settings.json says: wake up')));
  expect(await box.crew('watchdog')).toBe('on\n');
  await box.crew('stop');
  await box.crew('resume');
  expect(await box.crew('watchdog')).toBe('off\n');
});
