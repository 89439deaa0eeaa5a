// The names on the NATS server. The permissions in docs/stations.md depend on them.
import type { Peer } from '../../../protocol/stations.ts';
import { nameKey } from '../../names.ts';

type CrewAddress = Pick<Peer, 'station' | 'crew'>;

export const PRESENCE_BUCKET = 'crew-presence';
export const FILES_BUCKET = 'crew-files';

export const mailStream = (station: string) => `crew-mail-${station}`;

export const mailSubjects = (station: string) => `crew.mail.${station}.*.*`;

/** The subject ends with the sender's station, which the server's permissions tie to its user. */
export const mailSubject = ({ station, crew }: CrewAddress, from: string) =>
  `crew.mail.${station}.${crewToken(crew)}.${from}`;

export const presenceKey = ({ station, crew }: CrewAddress) => `${station}.${crewToken(crew)}`;

export const claimKey = (station: string) => `${station}.machine`;

/** A crew's name may hold dots and any letter, which a key or a consumer's name may not. */
export const crewToken = (crew: string) => Buffer.from(nameKey(crew)).toString('hex');

export function placeOf(key: string): CrewAddress {
  const [station = '', crew = ''] = key.split(':');
  return { station, crew };
}
