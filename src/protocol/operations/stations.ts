import type { Operation } from '../declare.ts';
import { EXIT } from '../errors.ts';
import type { Outcome, Texts } from '../outcome.ts';
import type { StationsInfo } from '../stations.ts';
import { table } from '../table.ts';
import { name } from './params.ts';

const url = { ...name, help: 'The NATS server: tls://HOST:PORT, or nats:// on loopback' } as const;
const access = {
  creds: { type: 'string', value: 'FILE', help: 'A NATS .creds file, or JSON with a user and a password' },
  ca: { type: 'string', value: 'FILE', help: "The certificate that signed the server's, if it is your own" },
} as const;

export const STATION_OPERATIONS = {
  'station join': {
    summary: 'Exchange mail with the crews of other machines, through your NATS server',
    params: {
      url,
      name: { type: 'string', value: 'N', help: "This station's name; the host's by default" },
      ...access,
      force: { type: 'boolean', help: 'Take the name over from a machine that is gone' },
    },
    examples: ['crew station join tls://hub.example.com:4222 --name laptop --creds laptop.json'],
    server: 'start',
    personOnly: true,
  },
  'station list': { summary: 'List the crews of the other stations', params: {}, server: 'stored' },
  'station leave': {
    summary: 'Stop exchanging mail with other stations, and delete the stored credentials',
    params: {},
    server: 'stored',
    personOnly: true,
  },
  'station prepare': {
    summary: "Create the streams of these stations, as the NATS server's administrator",
    params: { url, stations: { type: 'list', positional: true, required: true, help: 'Their names' }, ...access },
    examples: ['crew station prepare tls://hub.example.com:4222 laptop buildbox --creds admin.json'],
    server: 'start',
    personOnly: true,
  },
  'station forget': {
    summary: "Forget another station's crew",
    params: { crew: { ...name, help: 'STATION:CREW' } },
    server: 'stored',
    personOnly: true,
    hidden: true,
  },
} as const satisfies Record<string, Operation>;

export interface StationResults {
  'station join': StationsInfo;
  'station list': StationsInfo;
  /** `isWithdrawn` is false when the NATS server could not be told. */
  'station leave': { station: string; isWithdrawn: boolean };
  'station prepare': { stations: string[] };
  'station forget': { name: string };
}

export const STATION_TEXTS: Texts<StationResults> = {
  'station join': ({ station, crew, url, fault }) => ({
    out: `Joined ${url} as ${station}:${crew}.\n`,
    note: fault ?? undefined,
  }),
  'station list': stations,
  'station leave': ({ station, isWithdrawn }) => ({
    out: `This crew has left ${station}, and its credentials are deleted.\n`,
    note: isWithdrawn ? undefined : 'The NATS server could not be told, so the others list this crew as offline.',
  }),
  'station prepare': ({ stations }) => ({ out: `Ready for ${stations.join(', ')} to join.\n` }),
};

function stations({ station, crew, fault, peers }: StationsInfo): Outcome {
  const rows = peers.map((peer) => [
    peer.station,
    peer.crew,
    peer.isOnline ? 'online' : 'offline',
    ...[peer.members, peer.needs].map(({ length }) => (peer.isOnline ? String(length) : '-')),
  ]);
  const own = [station, crew, fault ? 'here, offline' : 'here', '', ''];
  const out = table([['STATION', 'CREW', 'STATE', 'MEMBERS', 'NEEDS'], own, ...rows]);
  return fault ? { out, note: `crew: ${fault}`, exitCode: EXIT.unreachable } : { out };
}
