// The files that decide what runs, or what agents are told. Only the person adds one of them to a task.
import { dirname, join, relative, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText } from '../../base/files.ts';
import { isWithin, realPathInside, resolveLinks } from '../../base/inside.ts';
import { guardedPathsIn } from '../../clients/hooks/guarded-paths.ts';
import { CLIENT_FILES } from '../../clients/settings-files.ts';
import type { Repository } from '../task.ts';

const CREWS = "crew's configuration";
const CLIENTS = "a client's settings or agents' instructions";
const CLIENT_NAMES = Object.values(CLIENT_FILES).flatMap(({ settings, extras }) => [...settings, ...extras]);

/** A file or folder of one of these names, at any depth and in any letter case. */
const named = (...names: string[]) => new RegExp(`(^|/)(${names.join('|')})(/|$)`, 'i');

const KINDS: [what: string, pattern: RegExp][] = [
  [CREWS, named('\\.crew', '\\.claude/crew[^/]*', '\\.worktreeinclude')],
  [
    CLIENTS,
    named(
      ...CLIENT_NAMES.map((name) => name.split('/')[0]!.replaceAll('.', '\\.')),
      '\\.(agents?|cursor|windsurf|cline|roo|aider|continue|kiro|junie)(rules|ignore|\\.[^/]*)?',
      '(agent|qwen|copilot-instructions|skill)\\.md',
    ),
  ],
  [
    'part of CI',
    named(
      '\\.(github|gitlab|gitea|forgejo|circleci|buildkite|teamcity|semaphore|tekton|builds|ci)',
      '\\.?(gitlab-ci|travis|drone|woodpecker|cirrus|appveyor|cloudbuild|buildspec|(azure|bitbucket)-pipelines)([.-][^/]*)?\\.ya?ml',
      '\\.woodpecker|\\.azure-pipelines|jenkinsfile[^/]*|codeowners|^ci',
    ),
  ],
  [
    "a hook or git's own",
    named(
      '\\.git(attributes|modules|config)?|\\.?git-?hooks|\\.hooks|\\.envrc',
      '\\.(husky|lintstaged)(rc[^/]*)?|lint-staged\\.config\\.\\w+|\\.?simple-git-hooks\\.\\w+',
      '\\.pre-commit-(config|hooks)\\.ya?ml|prek\\.toml|\\.?lefthook([.-][^/]*)?|\\.overcommit\\.yml',
    ),
  ],
];

/** Tells what kind of protected file a path in this checkout is, if it is one. */
export function protectionIn({ project, config }: Repository, dir: string, paths: string[]) {
  const absolute = paths.map((path) => join(dir, path));
  const guarded = guardedPathsIn(absolute, project, process.env, dir, config.projectBrief);
  const placesOf = (names: string[]) =>
    names.map((name) => relative(dir, resolveLinks(resolve(dir, name))).toLowerCase()).filter(Boolean);
  const own = placesOf([config.tasksDir, config.plansDir, config.projectBrief, config.log ?? '']);
  // CLAUDE.md is often a link to a file of another name, or imports one.
  const read = placesOf([...CLIENT_NAMES, ...importsIn(dir)]);
  return (path: string): string | undefined => {
    const isAmong = (places: string[]) => places.some((place) => isWithin(path.toLowerCase(), place));
    if (isAmong(own)) return CREWS;
    const kind = KINDS.find(([, pattern]) => pattern.test(path))?.[0];
    if (kind || isAmong(read)) return kind ?? CLIENTS;
    return guarded.includes(join(dir, path)) ? 'a hook or a setting' : undefined;
  };
}

/** The Markdown files that the instructions at the top bring in with `@PATH`, directly or through each other. */
function importsIn(dir: string): string[] {
  const files = new Set(CLIENT_NAMES.filter((name) => name.endsWith('.md')).map((name) => join(dir, name)));
  for (const file of files) {
    const real = realPathInside(file, dir);
    const text = (real && attempt(() => readText(real))) ?? '';
    for (const [, name] of text.matchAll(/(?:^|\s)@([\w./-]+\.md)\b/gi))
      files.add(resolveLinks(resolve(dirname(file), name!)));
  }
  return [...files];
}
