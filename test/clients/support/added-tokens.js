// Measures what crew adds to a real client's requests as a task's worker.
import { expect } from 'vitest';
import { tokensIn } from '../../support/tokens.js';
import { repository } from './task.js';

const TITLE = 'Make a file';
const SPEC = '## Goal\n\nmade.txt exists.';
/** The fields of the four protocols that a model reads. The others hold ids and settings. */
const TEXT_FIELDS = ['system', 'systemInstruction', 'instructions', 'messages', 'contents', 'input'];

/**
 * Runs the client as a worker in a project that `crew init` has set up, and then bare in the same worktree. Returns the
 * tokens of the first two requests of each, since a client may declare a server's tools only in its second.
 */
export async function requestTokens(client) {
  const box = repository();
  const { model } = await box.install(client);
  await box.crew('init', '--yes');
  box.git('add', '.');
  box.git('commit', '--quiet', '--message=chore: set crew up');
  const { id } = await box.json('spec', TITLE, '--files', 'made.txt', '--body', SPEC);
  await box.crew('approve', id, '--yes');
  const dir = `${box.base}/atlas-${id}`;

  const nextRequest = async (cause) => {
    const count = model.requests.length;
    const answer = model.willWait();
    await cause();
    await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(count + 1);
    return { answer, text: readByModel(model.body) };
  };
  const firstTwo = async (start) => {
    const first = await nextRequest(start);
    const second = await nextRequest(() => first.answer(client.tools.read(`${dir}/check.js`)));
    return [first, second].map(({ text }) => tokensIn(text));
  };

  const worker = await firstTwo(() => box.crew('run', id, '--client', client.name));
  await box.crew('release', `task-${id}`);

  const files = client.files({ url: model.url, key: model.key, trusted: [box.repo, dir] });
  for (const [path, content] of Object.entries(files)) box.write(`../home/${path}`, content);
  // The bare client's prompt is the spec, so the difference leaves that out.
  const args = client.bare(`# ${TITLE}\n\n${SPEC}`, box);
  // Through a shell, so that crew does not take it for a client and adds nothing.
  const command = ['sh', '-c', 'exec "$@"', 'sh', client.name, ...args];
  return { worker, bare: await firstTwo(() => box.crew('summon', 'bare', '--cwd', dir, '--', ...command)) };
}

function readByModel(body) {
  const tools = (body.tools ?? []).map((tool) => JSON.stringify(tool));
  return [...tools, ...TEXT_FIELDS.flatMap((field) => textsIn(body[field]))].join('\n');
}

function textsIn(value) {
  if (typeof value === 'string') return [value];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => (/(^|_)id$/.test(key) ? [] : textsIn(inner)));
}
