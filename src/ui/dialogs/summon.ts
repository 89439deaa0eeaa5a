// The form that summons a member, and the list of personas that leads to it.
import { split } from 'shlex';
import { SHELL } from '../../clients/programs.ts';
import { PERMISSIONS, type Permissions, ROLES } from '../../protocol/members.ts';
import { bold, dim, plain } from '../surface.ts';
import type { View } from '../view.ts';
import { openForm } from './form.ts';
import { openList } from './list.ts';

const MEANINGS: Record<Permissions, string> = {
  'read-only': 'It can read, but not change anything.',
  strict: 'It asks before it edits or runs anything.',
  normal: 'It edits files and runs checks unasked, and asks before riskier steps.',
  trust: 'It never asks. Use this only where it can do no harm.',
};
/** The choice for any other program. It cannot clash with a client's name, because those have no spaces. */
const OTHER = 'other program';

const choicesOf = (values: readonly string[]) => values.map((value) => ({ value, label: value || 'none' }));

export function openSummon(view: View, slot?: number, persona?: { name: string; client?: string }): void {
  const { members, stopped, settings } = view.state.snapshot;
  const clients = [...view.host.agentClients(), SHELL];
  const isAgent = ({ client }: Record<string, string>) => client !== 'shell' && client !== OTHER;
  const freeName = ({ client = '', persona: chosen }: Record<string, string>) => {
    const base = client === OTHER ? 'program' : chosen || client;
    const taken = new Set([...members, ...stopped].map(({ name }) => name.toLowerCase()));
    for (let number = 1; ; number++) {
      const name = number === 1 ? base : `${base}-${number}`;
      if (!taken.has(name)) return name;
    }
  };
  // If the person keeps the default permissions, the persona may lower them.
  const levelOf = ({ permissions, persona: chosen }: Record<string, string>) => {
    const asked = permissions === settings.permissions && chosen && view.host.persona(chosen)?.permissions;
    return PERMISSIONS.find((level) => level === permissions || level === asked)!;
  };
  openForm(view, {
    title: slot ? `Summon into slot ${slot}` : 'Summon',
    verb: 'summon',
    fields: [
      {
        name: 'client',
        label: 'Client',
        value: settings.forcedClient ? undefined : clients.find(({ name }) => name === persona?.client)?.name,
        choices: [
          ...clients.map(({ name, title }) => ({ value: name, label: title })),
          { value: OTHER, label: 'Program' },
        ],
      },
      { name: 'name', label: 'Name', placeholder: freeName },
      {
        name: 'command',
        label: 'Command',
        placeholder: () => 'such as npm run dev',
        isShown: ({ client }) => client === OTHER,
      },
      { name: 'message', label: 'Message', placeholder: () => 'optional: what to do first', isShown: isAgent },
      {
        name: 'permissions',
        label: 'Permission',
        value: settings.permissions,
        choices: choicesOf(PERMISSIONS),
        isShown: isAgent,
      },
      { name: 'role', label: 'Role', choices: choicesOf(['', ...ROLES]), isShown: isAgent },
      {
        name: 'persona',
        label: 'Persona',
        value: persona?.name,
        choices: choicesOf(['', ...view.host.personaNames()]),
        isShown: isAgent,
      },
      { name: 'cwd', label: 'Folder', placeholder: () => 'this one' },
    ],
    note(values) {
      if (isAgent(values)) return MEANINGS[levelOf(values)];
      if (clients.length === 1) return 'No agent client was found on PATH; crew doctor says what to install.';
      return values.client === OTHER
        ? 'It takes messages only if it reports its state.'
        : 'Your own shell. It takes no messages.';
    },
    async submit(values) {
      const given = (name: string) => values[name]?.trim() || undefined;
      const { client, permissions } = values;
      const member = await view.host.request('summon', {
        name: given('name') ?? freeName(values),
        message: given('message'),
        role: given('role'),
        persona: given('persona'),
        ...(client === OTHER ? { command: split(given('command') ?? '') } : { client }),
        // The default is not sent, so that a persona may lower it.
        permissions: permissions === settings.permissions ? undefined : (permissions as Permissions | undefined),
        cwd: given('cwd'),
        slot,
      });
      view.goTo(member.name);
      const failures = member.deliveries.flatMap(({ status, reason }) => (status === 'failed' && reason) || []);
      return [...member.notes, ...failures].join(' ');
    },
  });
}

export function openPersonas(view: View): void {
  const personas = view.host.personaNames().flatMap((name) => view.host.persona(name) ?? []);
  openList(view, {
    title: 'Personas',
    cols: 90,
    filter: 'type to search',
    empty: 'None. Add one with crew persona add.',
    items: personas.map((persona) => ({
      id: persona.name,
      left: [bold(`${persona.name} `), plain(persona.description)],
      right: [dim(persona.client ?? '')],
      keys: [['enter', 'summon', () => openSummon(view, undefined, persona)]],
    })),
  });
}
