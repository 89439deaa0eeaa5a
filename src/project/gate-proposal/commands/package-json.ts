import { posix } from 'node:path';
import picomatch from 'picomatch';
import { attempt } from '../../../base/attempt.ts';
import { parseLooseJson } from '../../../base/json.ts';
import type { Checkout } from '../checkout.ts';
import { objectOf, readYaml } from '../read-yaml.ts';

export interface PackageJson {
  name: string;
  scripts: Map<string, string>;
  dependencies: string[];
  fields: Record<string, unknown>;
}

/** A broken manifest only means that there is nothing to find in it. */
export function readPackage(checkout: Checkout, dir: string): PackageJson {
  const fields = objectOf(attempt(() => parseLooseJson(checkout.read(dir, 'package.json'))));
  return {
    name: String(fields.name ?? ''),
    scripts: new Map(Object.entries(objectOf(fields.scripts)).map(([name, text]) => [name, String(text)])),
    dependencies: [fields.dependencies, fields.devDependencies].flatMap((list) => Object.keys(objectOf(list))),
    fields,
  };
}

/** The folders of the packages in a workspace. */
export function workspacesOf(checkout: Checkout, dir: string): string[] {
  const { workspaces } = readPackage(checkout, dir).fields;
  const listed = readYaml(checkout, posix.join(dir, 'pnpm-workspace.yaml')).packages ?? objectOf(workspaces).packages;
  const globs = [listed ?? workspaces ?? []].flat().map((glob) => String(glob).replace(/^\.\/|\/$/g, ''));
  const wanted = globs.filter((glob) => /^[^!]/.test(glob));
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  return checkout
    .below(dir)
    .filter((path) => path.endsWith('/package.json') && picomatch.isMatch(posix.dirname(path), wanted, { ignore }))
    .map((path) => posix.join(dir, posix.dirname(path)));
}
