// crew's plugin for opencode's interface. Mail comes in here, since only this side knows which conversation is shown.

import { isMail, report, takeMail } from '../../hooks/plugin-link.ts';
import { readPluginOptions } from '../../hooks/plugin-options.ts';
import { type Prompt, rootOf, type Session, type Tui } from './api.ts';

export default {
  id: 'crew',
  async tui(api: Tui): Promise<void> {
    const { model } = readPluginOptions();
    void report('Idle');
    void takeMail(async (text) => {
      // Only the reset command comes without a message header.
      if (!isMail(text)) return api.route.navigate('home');
      const session = await shownSession(api);
      await api.client.session.promptAsync({ ...choicesOf(session, model), parts: [{ type: 'text', text }] });
    }, api.lifecycle.signal);
  },
};

/** The conversation on screen. On the home screen there is none, so this starts one. */
async function shownSession({ route, client }: Tui): Promise<Session> {
  const shown = route.current.params?.sessionID;
  if (shown) return rootOf(shown, (sessionID) => client.session.get({ sessionID }));
  const { data: session } = await client.session.create({});
  if (!session) throw new Error('opencode could not start a conversation.');
  route.navigate('session', { sessionID: session.id });
  return session;
}

/** A message keeps the agent and the model of the last prompt. Otherwise opencode would return to its defaults. */
function choicesOf({ id: sessionID, agent, model }: Session, launched: string | undefined): Omit<Prompt, 'parts'> {
  if (model) {
    const variant = model.variant === 'default' ? undefined : model.variant;
    return { sessionID, agent, model: { providerID: model.providerID, modelID: model.id }, variant };
  }
  const [providerID, ...rest] = launched?.split('/') ?? [];
  return { sessionID, agent, model: providerID ? { providerID, modelID: rest.join('/') } : undefined };
}
