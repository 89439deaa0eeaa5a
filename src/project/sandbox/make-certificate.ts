// Prints a key and a certificate for the hosts in its arguments. A program of its own, since its library is large.
import { isIP } from 'node:net';
import { generate } from 'selfsigned';

const DAY_MS = 86_400_000;

const altNames = process.argv.slice(2).map((host) => (isIP(host) ? { type: 7, ip: host } : { type: 2, value: host }));
generate([{ name: 'commonName', value: "crew's sandbox" }], {
  keyType: 'ec',
  algorithm: 'sha256',
  notBeforeDate: new Date(Date.now() - DAY_MS),
  notAfterDate: new Date(Date.now() + 3650 * DAY_MS),
  extensions: [
    { name: 'basicConstraints', cA: false },
    { name: 'subjectAltName', altNames: altNames as never },
  ],
}).then(({ private: key, cert }) => process.stdout.write(JSON.stringify({ key, cert })));
