import { rankTogether } from '../attention/needs.ts';
import { describeMember } from '../crew/commands/shared/members.ts';
import { seen } from '../project/sightings.ts';
import type { CrewSummary } from '../protocol/crews.ts';
import type { Snapshot } from '../protocol/snapshot.ts';
import { oneLine } from '../protocol/text.ts';
import type { App } from './app.ts';

const SHOWN_MESSAGES = 200;

/** All that a viewer shows of the crew. */
export function snapshotOf(app: App, glance: CrewSummary): Snapshot {
  const neighbours = app.neighbours.all;
  const { peers } = app.stations;
  return {
    name: app.project.name,
    members: app.members.all.map((member) => describeMember(app, member)),
    stopped: app.members.stopped.map(({ name, slot }) => ({ name, slot })),
    externals: app.externals.live.map(({ name }) => oneLine(name)),
    assignments: app.roles.assignments.all,
    tasks: app.tasks.infos,
    conflicts: app.tasks.conflicts,
    runs: app.runs.all.map((run) => app.runs.describe(run)),
    costs: app.usage.costs,
    needs: rankTogether(glance.needs, neighbours, peers),
    here: seen(app.project, glance),
    neighbours,
    peers,
    messages: app.mail.mailbox.all.slice(-SHOWN_MESSAGES),
    isMuted: app.mail.isMuted,
    isWatchdogOn: app.watchdog.isOn,
    mission: app.mission.state,
    settings: app.settings.current,
  };
}
