// The parameters that name a NATS server and its credentials.
import { name } from '../../../protocol/params.ts';

export const url = { ...name, help: 'The NATS server: tls://HOST:PORT, or nats:// on loopback' } as const;

export const access = {
  creds: { type: 'string', value: 'FILE', help: 'A NATS .creds file, or JSON with a user and a password' },
  ca: { type: 'string', value: 'FILE', help: "The certificate that signed the server's, if it is your own" },
} as const;
