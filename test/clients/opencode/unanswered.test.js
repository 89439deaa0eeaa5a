import { expect, test } from 'vitest';
import { UnansweredMail } from '../../../src/clients/opencode/plugin/unanswered.ts';

test("opencode's mail gets a turn of its own only once its text is stored", async () => {
  const requested = [];
  const prompt = async ({ body: { messageID } }) => {
    requested.push(messageID);
    mail.take({ type: 'message.updated', properties: { info: { sessionID: 's', parentID: messageID } } });
  };
  const mail = new UnansweredMail({ session: { prompt } });
  const rest = () => mail.take({ type: 'session.status', properties: { sessionID: 's', status: { type: 'idle' } } });
  mail.add('s', { id: 'm1', model: {} });
  await rest();
  expect(requested).toEqual([]);
  mail.take({ type: 'message.part.updated', properties: { part: { sessionID: 's', messageID: 'm1' } } });
  await rest();
  expect(requested).toEqual(['m1']);
});
