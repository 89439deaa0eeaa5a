// Preparing a NATS server, and joining or leaving it.
import { DiscardPolicy, RetentionPolicy, type StreamConfig } from '@nats-io/jetstream';
import { type KvEntry, Kvm } from '@nats-io/kv';
import { Objm } from '@nats-io/obj';
import { CrewError } from '../../../protocol/errors.ts';
import type { Access } from '../access.ts';
import type { Membership } from '../membership.ts';
import { connectTo, explain, type Hub, ignoreMissing } from './connect.ts';
import { claimKey, crewToken, FILES_BUCKET, mailStream, mailSubjects, PRESENCE_BUCKET, presenceKey } from './layout.ts';
import { decode, PACKET_BYTES, presenceSchema } from './packets.ts';

/** Only the administrator creates streams. A station that could create one could copy other stations' mail into it. */
export function prepare(access: Access, stations: string[]): Promise<void> {
  return withHub(access, 'admin', (hub) => createStreams(hub, stations));
}

export function enrol(membership: Membership, machine: string, isForced: boolean): Promise<void> {
  const { station } = membership;
  return withHub(membership, station, async (hub) => {
    // A server without permissions needs no administrator.
    if (!(await hub.manager.streams.info(mailStream(station)).catch(ignoreMissing)))
      await createStreams(hub, [station]);
    const conflict = await claim(hub, membership, machine, isForced);
    if (conflict) throw new CrewError(conflict);
  });
}

/** Claims the station's name for this machine, and the crew's name for this crew. Returns any conflict. */
export async function claim(
  { presence }: Hub,
  membership: Membership,
  machine: string,
  isForced = false,
): Promise<string | undefined> {
  const { station, crew, place } = membership;
  const claimed = await presence.get(claimKey(station));
  if (!isForced && isTaken(claimed, machine)) return describeTaken(station);
  if (claimed?.string() !== machine)
    await presence.put(claimKey(station), machine, { previousSeq: claimed?.revision ?? 0 });
  const entry = await presence.get(presenceKey(membership));
  const holder = entry && decode(presenceSchema, entry.value);
  if (!holder || holder.place === place) return;
  if (!isForced)
    return `Another crew has joined as ${station}:${crew}. Join after crew rename, or with --force if it is gone.`;
  await presence.delete(presenceKey(membership));
}

export function isTaken(claimed: KvEntry | null, machine: string): boolean {
  return claimed?.operation === 'PUT' && claimed.string() !== machine;
}

export function describeTaken(station: string): string {
  return `The station name ${station} is taken by another machine. Join with another --name, or with --force if that machine is gone.`;
}

/** False when the server could not be told. The station's name is free again once its last crew has left. */
export function withdraw(membership: Membership, machine: string): Promise<boolean> {
  const { station, crew } = membership;
  return withHub(membership, station, async (hub) => {
    const { manager, presence } = hub;
    // Another machine or crew has taken the name over, so its entries must stay.
    if (await claim(hub, membership, machine)) return;
    await manager.consumers.delete(mailStream(station), crewToken(crew)).catch(ignoreMissing);
    await presence.delete(presenceKey(membership));
    for await (const key of await presence.keys(`${station}.*`)) if (key !== claimKey(station)) return;
    await presence.delete(claimKey(station));
  }).then(
    () => true,
    () => false,
  );
}

async function createStreams({ connection, manager }: Hub, stations: string[]): Promise<void> {
  for (const station of stations) {
    await manager.streams.add({
      name: mailStream(station),
      subjects: [mailSubjects(station)],
      retention: RetentionPolicy.Workqueue,
      discard: DiscardPolicy.New,
      max_msg_size: PACKET_BYTES,
    });
  }
  await new Kvm(connection).create(PRESENCE_BUCKET, { allow_direct: false, maxValueSize: PACKET_BYTES });
  await new Objm(connection).create(FILES_BUCKET);
  // A direct get sends stored bytes to any reply subject, even one that the asker may not publish to.
  const withoutDirectGet: Partial<StreamConfig> = { allow_direct: false };
  await manager.streams.update(`OBJ_${FILES_BUCKET}`, withoutDirectGet);
}

async function withHub(access: Access, user: string, work: (hub: Hub) => Promise<void>): Promise<void> {
  try {
    await using hub = await connectTo(access, user);
    await work(hub);
  } catch (error) {
    throw explain(error, access.url);
  }
}
