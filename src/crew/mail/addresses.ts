import type { Project } from '../../project/project.ts';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Crews } from '../crews.ts';
import { nameKey } from '../names.ts';
import type { Link } from '../stations/link/link.ts';
import { isThisStation, notJoined } from '../stations/names.ts';
import { everyRemoteRecipient, remoteRecipients } from '../stations/recipients.ts';

/** The part of a target that one crew takes. */
export interface Destination {
  crew: Project;
  names: string[];
  /** The crew is reached only by a broadcast, so its server is not started, and it may have no recipient. */
  isBroadcast: boolean;
}

interface Addresses {
  destinations: Destination[];
  /** Members on other stations, each by its full address. */
  remote: string[];
  unknown: { to: string; error: unknown }[];
}

/** Sorts a target's entries by crew: `agent`, `crew:agent`, `host:crew:agent`, `all`, `all-crews`, `all-stations`. */
export function resolveAddresses(target: string, home: Project, crews: Crews, link?: Link): Addresses {
  const entries = splitTarget(target);
  const destinations = new Map<string, Destination>();
  const remote: string[] = [];
  const unknown: Addresses['unknown'] = [];
  const add = (crew: Project, name: string, isBroadcast: boolean) => {
    const known = destinations.get(crew.stateDir);
    const names = [...(known?.names ?? []), name];
    destinations.set(crew.stateDir, { crew, names, isBroadcast: isBroadcast && (known?.isBroadcast ?? true) });
  };
  for (const entry of entries) {
    const [name = '', crew, station, ...excess] = entry.split(':').reverse();
    try {
      if (excess.length > 0 || [name, crew, station].includes('')) {
        throw new CrewError(`"${oneLine(entry, 80)}" is not an address. Write NAME, CREW:NAME or HOST:CREW:NAME.`);
      }
      if (station && !isThisStation(station, link?.membership.station)) {
        if (!link) throw notJoined(station);
        remote.push(...remoteRecipients(link, station, crew!, name));
        continue;
      }
      // A crew that is renamed keeps the address that it joined with.
      const homeNames = [home.name, ...(station && link ? [link.membership.crew] : [])].map(nameKey);
      if (['all-crews', 'all-stations'].includes(nameKey(entry)))
        for (const each of [...crews.all, home]) add(each, 'all', true);
      else add(!crew || homeNames.includes(nameKey(crew)) ? home : crews.get(crew), name, false);
      if (link && nameKey(entry) === 'all-stations') remote.push(...everyRemoteRecipient(link));
    } catch (error) {
      unknown.push({ to: oneLine(entry, 80), error });
    }
  }
  return { destinations: [...destinations.values()], remote: [...new Set(remote)], unknown };
}

export function splitTarget(target: string): string[] {
  const entries = target.split(',').flatMap((entry) => entry.trim() || []);
  if (entries.length === 0) throw new CrewError('The target is empty. Name a member, several with commas, or all.');
  return entries;
}
