// How a new server takes over the members that the terminal host has kept running.
import { attempt } from '../base/attempt.ts';
import { log } from '../base/log.ts';
import { PROGRAM } from '../clients/programs.ts';
import { adapterOf } from '../clients/registry.ts';
import type { OpenPane } from '../pty/host/messages.ts';
import { endTrees } from '../pty/process-tree.ts';
import type { HostLink } from '../pty/remote/host-link.ts';
import type { CrewParts } from './call.ts';
import { memberNameOf } from './launcher.ts';

export function adoptMembers(panes: OpenPane[], host: HostLink, { members, launcher, settings }: CrewParts): void {
  // The host lists the newest pane last, and only the newest of a name is the member's.
  for (const pane of panes.toReversed()) {
    const entry = members.roster.find(memberNameOf(pane));
    if (entry && !members.find(entry.name)) {
      // A client of the person's own may have left the settings since.
      const adapter = attempt(() => adapterOf(entry, settings.current)) ?? PROGRAM;
      members.adopt(launcher.adopt(pane, entry, adapter, settings.current));
      continue;
    }
    // The last server died just as it released this one, or woke it in a new pane. A woken member keeps its token.
    const notes = host.kept.section<Record<string, string>>(pane.id);
    const token = notes.get('env')?.CREW_TOKEN;
    const leader = pane.report.exit ? undefined : pane.pid;
    if (token && !entry) members.ending.set(token, { leader, marker: `CREW_TOKEN=${token}` });
    host.tell('close', pane.id);
    notes.clear();
  }
  for (const [token, tree] of members.ending.entries) {
    members.ending.delete(token);
    if (!members.withToken(token)) endTrees([tree]).catch(log);
  }
}
