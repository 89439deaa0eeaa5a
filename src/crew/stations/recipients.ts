// Expands a message's target into members of other stations.
import { CrewError } from '../../protocol/errors.ts';
import { PERSON } from '../../protocol/members.ts';
import { addressOf } from '../../protocol/stations.ts';
import { oneLine } from '../../protocol/text.ts';
import { isName, nameKey } from '../names.ts';
import type { Link } from './link/link.ts';
import { peerKey, stationName } from './names.ts';

/** The full addresses that `STATION:CREW:NAME` stands for. While the NATS server is out of reach, any crew may exist. */
export function remoteRecipients(link: Link, station: string, crew: string, name: string): string[] {
  const odd = [crew, name].find((word) => !isName(word));
  if (odd !== undefined) throw new CrewError(`"${oneLine(odd, 60)}" is not a name.`);
  const place = { station: stationName(station), crew };
  const peer = link.find(peerKey(place));
  const isAll = nameKey(name) === 'all';
  if (!peer && (link.isConnected || isAll)) throw new CrewError(link.describeUnknown(peerKey(place)), 'unreachable');
  const members = peer?.members ?? [];
  const names = isAll
    ? members.flatMap((member) => (member.isListening ? member.name : []))
    : [[PERSON, ...members].find((member) => nameKey(member.name) === nameKey(name))?.name ?? name];
  return names.map((each) => `${addressOf(peer ?? place)}:${each}`);
}

/** For an offline station, these are the members that it last listed. */
export function everyRemoteRecipient(link: Link): string[] {
  if (!link.isConnected && link.peers.length === 0) throw new CrewError(link.describeUnknown('all-stations'));
  return link.peers.flatMap(({ station, crew }) => remoteRecipients(link, station, crew, 'all'));
}
