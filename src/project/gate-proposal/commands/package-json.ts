import { posix } from 'node:path';
import picomatch from 'picomatch';
import { attempt } from '../../../base/attempt.ts';
import { parseLooseJson } from '../../../base/json.ts';
import { objectOf, readYaml } from '../read-yaml.ts';
import type { RepoFiles } from '../repo-files.ts';

export interface PackageJson {
  name: string;
  scripts: Map<string, string>;
  dependencies: string[];
  fields: Record<string, unknown>;
}

/** A package.json that cannot be parsed counts as empty. */
export function readPackage(repo: RepoFiles, dir: string): PackageJson {
  const fields = objectOf(attempt(() => parseLooseJson(repo.read(dir, 'package.json'))));
  return {
    name: String(fields.name ?? ''),
    scripts: new Map(Object.entries(objectOf(fields.scripts)).map(([name, text]) => [name, String(text)])),
    dependencies: [fields.dependencies, fields.devDependencies].flatMap((list) => Object.keys(objectOf(list))),
    fields,
  };
}

/** The folders of the packages in a workspace. */
export function workspacesOf(repo: RepoFiles, dir: string): string[] {
  const { workspaces } = readPackage(repo, dir).fields;
  const listed = readYaml(repo, posix.join(dir, 'pnpm-workspace.yaml')).packages ?? objectOf(workspaces).packages;
  const globs = [listed ?? workspaces ?? []].flat().map((glob) => String(glob).replace(/^\.\/|\/$/g, ''));
  const wanted = globs.filter((glob) => /^[^!]/.test(glob));
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  return repo
    .below(dir)
    .filter((path) => path.endsWith('/package.json') && picomatch.isMatch(posix.dirname(path), wanted, { ignore }))
    .map((path) => posix.join(dir, posix.dirname(path)));
}
