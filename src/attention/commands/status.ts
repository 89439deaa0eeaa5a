// The command `crew status`.
import type { Call } from '../../crew/call.ts';
import { serverCommand } from '../../crew/server-command.ts';
import { knownCrews } from '../../project/known-crews.ts';
import { findProject } from '../../project/project.ts';
import { sight } from '../../project/sightings.ts';
import type { Words } from '../../protocol/command.ts';
import { byUrgency, type Need } from '../../protocol/snapshot.ts';
import { addressOf } from '../../protocol/stations.ts';
import { age, listing } from '../../protocol/table.ts';
import { oneLine } from '../../protocol/text.ts';
import type { AttentionParts } from '../parts.ts';

/** With `--all`, each need names its crew, and `unreachable` has the crews that did not answer. */
interface Status {
  crew: string;
  needs: (Need & { crew?: string })[];
  unreachable?: { crew: string; reason: string }[];
}

export default serverCommand({
  summary: 'Show what needs the person',
  topic: 'Reports',
  params: { all: { type: 'boolean', help: "Include this machine's other running crews" } },
  examples: ['crew status --all'],
  server: 'stored',
  isRepeatable: true,

  async run({ all }, { app }: Call<AttentionParts>): Promise<Status> {
    const { project, stations } = app;
    if (all) await stations.link?.ready;
    const remote = (all ? stations.peers : []).flatMap((peer) =>
      peer.needs.map((need) => ({ ...need, crew: addressOf(peer) })),
    );
    return { crew: project.name, needs: [...app.needs, ...remote] };
  },

  withoutServer: (_, { name }) => ({ crew: name, needs: [] }),

  async inCaller({ all }, send) {
    const own = (await send()).value!;
    const value = all ? await withOtherCrews(own) : own;
    return { value, ...listNeeds(value) };
  },
});

/** A crew's status with the needs of the other running crews, each under its crew's name. */
async function withOtherCrews(own: Status): Promise<Status> {
  const home = findProject(process.cwd(), process.env);
  const crews = knownCrews(process.env).filter(({ stateDir }) => stateDir !== home.stateDir);
  const others = await Promise.all(crews.map(sight));
  return {
    crew: own.crew,
    needs: [{ name: own.crew, needs: own.needs }, ...others]
      .flatMap(({ name, needs }) => needs.map((need) => ({ crew: name, ...need })))
      .sort(byUrgency),
    unreachable: others.flatMap(({ name, reason }) => (reason ? { crew: name, reason } : [])),
  };
}

function listNeeds({ needs, unreachable }: Status): Words {
  const head = [...(unreachable ? ['CREW'] : []), 'KIND', 'WHO', 'FOR', 'WHAT'];
  const rows = needs.map(({ crew, kind, subject, since, text }) =>
    [crew || [], kind, subject, age(since), oneLine(text, 200)].flat(),
  );
  const { out, note } = listing(head, rows, 'Nothing needs you.');
  const missed = unreachable?.map(({ crew, reason }) => `crew: ${crew} is left out. ${reason}`) ?? [];
  return { out, note: [...missed, note].filter(Boolean).join('\n') };
}
