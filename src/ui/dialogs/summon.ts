import { PERMISSIONS, type Permissions } from '../../protocol/members.ts';
import type { View } from '../view.ts';
import { FormDialog } from './form.ts';

const MEANINGS: Record<Permissions, string> = {
  'read-only': 'It can read, but not change anything.',
  strict: 'It asks before it edits or runs anything.',
  normal: 'It edits files unasked, and asks before riskier steps.',
  trust: 'It never asks. Use this only where it can do no harm.',
};

export function openSummon(view: View, slot?: number): void {
  const clients = view.host.clients();
  const freeName = (client = '') => {
    const taken = new Set(view.state.snapshot.members.map(({ name }) => name.toLowerCase()));
    for (let number = 1; ; number++) {
      const name = number === 1 ? client : `${client}-${number}`;
      if (!taken.has(name)) return name;
    }
  };
  const dialog = new FormDialog(view, {
    title: slot ? `Summon into slot ${slot}` : 'Summon',
    verb: 'summon',
    fields: [
      { name: 'client', label: 'Client', choices: clients.map(({ name, title }) => ({ value: name, label: title })) },
      { name: 'name', label: 'Name', placeholder: ({ client }) => freeName(client) },
      { name: 'message', label: 'Message', placeholder: () => 'optional: what to do first' },
      {
        name: 'permissions',
        label: 'Permission',
        value: view.state.snapshot.settings.permissions,
        choices: PERMISSIONS.map((value) => ({ value, label: value })),
      },
    ],
    note({ client, permissions }) {
      if (clients.length === 1)
        return 'No agent client was found on PATH. A shell needs none; crew doctor says what to install.';
      return client === 'shell' ? 'Your own shell. It takes no messages.' : MEANINGS[permissions as Permissions];
    },
    async submit({ client, name, message, permissions }) {
      const member = await view.host.request('summon', {
        name: name?.trim() || freeName(client),
        message: message?.trim() || undefined,
        permissions: client === 'shell' ? undefined : (permissions as Permissions),
        client,
        slot,
      });
      view.goTo(member.name);
      return undefined;
    },
  });
  view.open(dialog);
}
