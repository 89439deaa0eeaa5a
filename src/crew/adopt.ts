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
    // The last server died while it released this one.
    const notes = host.kept.section<Record<string, string>>(pane.id);
    const marker = `CREW_TOKEN=${entry ? '-' : notes.get('env')?.CREW_TOKEN}`;
    endTrees([{ leader: pane.report.exit ? undefined : pane.pid, marker }]).catch(log);
    host.tell('close', pane.id);
    notes.clear();
  }
}
