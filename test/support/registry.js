import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { execaSync } from 'execa';
import { onTestFinished } from 'vitest';

/** A server on loopback that ends with the test. `requests` has the method, path and login of each. */
export async function serve(handle = (_, response) => response.end('served'), create = createServer) {
  const requests = [];
  const server = create((request, response) => {
    requests.push([request.method, request.url, request.headers.authorization].join(' ').trim());
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: server.address().port, requests };
}

/** An npm registry with the one package `tiny`, which exports 42. */
export async function npmRegistry(box, { create, scheme = 'http' } = {}) {
  const manifest = { name: 'tiny', version: '1.0.0' };
  box.write('../registry/package/index.js', 'module.exports = 42;\n');
  const dir = dirname(dirname(box.write('../registry/package/package.json', JSON.stringify(manifest))));
  const tarball = Buffer.from(execaSync('tar', ['-cz', 'package'], { cwd: join(dir), encoding: 'buffer' }).stdout);
  const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
  const registry = await serve(({ url }, response) => {
    const dist = { tarball: `${registry.url}tiny/-/tiny-1.0.0.tgz`, integrity };
    const packument = { name: 'tiny', 'dist-tags': { latest: '1.0.0' }, versions: { '1.0.0': { ...manifest, dist } } };
    response.end(url.endsWith('.tgz') ? tarball : JSON.stringify(url === '/tiny' ? packument : {}));
  }, create);
  registry.url = `${scheme}://127.0.0.1:${registry.port}/`;
  return registry;
}
