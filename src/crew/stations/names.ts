// The names of stations, and the keys by which their crews are compared.
import { hostname } from 'node:os';
import { CrewError } from '../../protocol/errors.ts';
import { type Peer, STATION_NAME } from '../../protocol/stations.ts';
import { oneLine } from '../../protocol/text.ts';
import { nameKey } from '../names.ts';

export function stationName(given = hostname().split('.')[0]!): string {
  const name = given.toLowerCase();
  if (STATION_NAME.test(name) && name !== 'localhost') return name;
  throw new CrewError(
    `"${oneLine(given, 60)}" cannot name a station. Begin with a letter or digit, then use up to 39 of those and _ -`,
  );
}

/** Once joined, the host's name no longer counts: another station may have it. */
export function isThisStation(station: string, joinedAs: string | undefined): boolean {
  const host = hostname().toLowerCase();
  return ['localhost', ...(joinedAs ? [joinedAs] : [host, host.split('.')[0]])].includes(station.toLowerCase());
}

export function notJoined(station: string): CrewError {
  return new CrewError(
    `"${oneLine(station, 60)}" is not this machine (${hostname()}), and this crew has joined no others. See crew station join --help.`,
    'unreachable',
  );
}

/** Crews are compared by this key. */
export function peerKey({ station, crew }: Pick<Peer, 'station' | 'crew'>): string {
  return nameKey(`${station}:${crew}`);
}
