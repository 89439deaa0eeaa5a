import { knownCrews } from '../project/known-crews.ts';
import type { Project } from '../project/project.ts';
import { sight } from '../project/sightings.ts';
import type { Results } from '../protocol/operations.ts';
import { byUrgency } from '../protocol/snapshot.ts';

export async function listCrews(): Promise<Results['crews']> {
  const sightings = await Promise.all(knownCrews(process.env).map(sight));
  return sightings.map(({ name, root, state, reason, members, working, needs }) => ({
    ...{ name, root, state, reason, members, working },
    needs: needs.length,
  }));
}

/** A crew's status with the needs of the other running crews, each under its crew's name. */
export async function statusOfAll(own: Results['status'], home: Project): Promise<Results['status']> {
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
