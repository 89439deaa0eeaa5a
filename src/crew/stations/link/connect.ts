// Connects to a NATS server, and explains its errors.
import { JetStreamApiCodes, JetStreamApiError, jetstreamManager } from '@nats-io/jetstream';
import { Kvm } from '@nats-io/kv';
import { connect, credsAuthenticator } from '@nats-io/transport-node';
import { CrewError, codeOf, messageOf } from '../../../protocol/errors.ts';
import { oneLine } from '../../../protocol/text.ts';
import type { Access } from '../access.ts';
import { PRESENCE_BUCKET } from './layout.ts';

const CONNECT_MS = 5000;
/** After a machine has slept, its dead connection is noticed within three pings. */
const PING_MS = 5000;

export type Hub = Awaited<ReturnType<typeof connectTo>>;

/** A fault that trying again will not mend, such as a refusal by the NATS server. */
export class Refused extends CrewError {
  constructor(message: string) {
    super(message, 'unreachable');
  }
}

/** The connection never reconnects. A new connection starts from the journal, which keeps messages in order. */
export async function connectTo({ url, login, creds, ca }: Access, user: string) {
  const connection = await connect({
    servers: new URL(url).host,
    user: login?.user,
    pass: login?.password,
    ...(creds && { authenticator: credsAuthenticator(Buffer.from(creds)) }),
    ...((url.startsWith('tls:') || ca) && { tls: { ca } }),
    // Answers hold mail, so each user may listen only under its own prefix.
    inboxPrefix: `_INBOX.${user}`,
    reconnect: false,
    timeout: CONNECT_MS,
    pingInterval: PING_MS,
  });
  try {
    const manager = await jetstreamManager(connection, { checkAPI: false });
    if (!connection.info?.jetstream)
      throw new Refused(`The NATS server at ${url} has no JetStream. Start it with nats-server -js.`);
    const presence = await new Kvm(connection).open(PRESENCE_BUCKET, { allow_direct: false });
    return { connection, manager, presence, [Symbol.asyncDispose]: () => connection.close() };
  } catch (error) {
    await connection.close();
    throw error;
  }
}

/** Turns an error of the NATS client into a message with a remedy. */
export function explain(error: unknown, url: string): CrewError {
  if (error instanceof CrewError) return error;
  const cause = oneLine(messageOf(error) || (codeOf(error) ?? ''), 200);
  if (/authorization|authentication/i.test(cause))
    return new Refused(`The NATS server at ${url} refused the credentials. Join with the right --creds.`);
  if (/credentials|nkeys/i.test(cause)) return new Refused('The .creds file is damaged. Join with a whole one.');
  if (/permissions violation/i.test(cause))
    return new Refused(
      `The NATS server at ${url} does not allow this user to do that (${cause}). Check --name, and that its administrator has run crew station prepare.`,
    );
  if (/(stream|store) not found/i.test(cause))
    return new Refused(`The NATS server at ${url} has lost crew's streams. Run crew station prepare, or join again.`);
  if (/certificate|tls/i.test(cause))
    return new Refused(`There is no trusted TLS connection to ${url} (${cause}). Check its certificate, and --ca.`);
  return new CrewError(`Cannot reach the NATS server at ${url} (${cause}). Check that it runs.`, 'unreachable');
}

/** For `catch`, where a stream or a consumer that does not exist is no fault. */
export function ignoreMissing(error: unknown): undefined {
  const missing: number[] = [JetStreamApiCodes.StreamNotFound, JetStreamApiCodes.ConsumerNotFound];
  if (error instanceof JetStreamApiError && missing.includes(error.code)) return undefined;
  throw error;
}
