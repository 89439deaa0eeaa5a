import type { ResultOf } from '../../protocol/command.ts';
import { client } from '../../protocol/params.ts';
import { requireAuthority } from '../call.ts';
import { LEAD_NAME } from '../names.ts';
import { loadPersonas } from '../records/personas.ts';
import { serverCommand } from '../server-command.ts';
import { resumeMember } from './shared/resume.ts';
import summon from './summon.ts';

export default serverCommand({
  summary: 'Summon the lead, who coordinates the crew',
  topic: 'Members',
  params: { client },
  examples: ['crew start --client claude'],
  server: 'start',

  async run({ client }, call): Promise<ResultOf<typeof summon>> {
    const { members, launcher } = call.app;
    if (members.lead) return { ...members.lead.info, deliveries: [], notes: [`${members.lead.name} leads already.`] };
    const former = members.roster.find(call.app.roles.coordinator ?? LEAD_NAME);
    if (former && [undefined, former.client].includes(client?.toLowerCase())) {
      requireAuthority(call, former.name, 'resume');
      await resumeMember(former, call);
      return { ...members.get(former.name).info, deliveries: [], notes: [`${former.name} was stopped, and is back.`] };
    }
    // A persona that leads and names this client is preferred to the usual lead.
    const personas = client ? loadPersonas(launcher.records).personas : [];
    const leader = personas.find((each) => each.role === 'coordinator' && each.client === client?.toLowerCase());
    return summon.run({ name: LEAD_NAME, persona: leader?.name ?? LEAD_NAME, role: 'coordinator', client }, call);
  },

  format: (lead) => summon.format!(lead, { name: lead.name }),
});
