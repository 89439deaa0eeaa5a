// The configuration's type. It is not inferred from `schema.ts`, because the library's types must not need zod.
import type { Check } from '../../protocol/tasks.ts';

/** What commands may reach beyond the sandbox's usual policy. */
export interface Access {
  hosts: string[];
  ports: number[];
  sockets: string[];
  folders: string[];
  readOnly: string[];
  variables: string[];
}

export interface Config {
  project: string;
  verify: string;
  checks: Check[];
  quickVerify: string | null;
  prepare: string[];
  sandbox: Access | false;
  baseBranch: string;
  landing: 'merge' | 'pull-request';
  remote: string;
  syncSeconds: number;
  branchPrefix: string;
  worktreeDir: string;
  tasksDir: string;
  plansDir: string;
  projectBrief: string;
  log: string | null;
  graphProject: string | null;
  graphSeconds: number;
  scopeRequests: 'card' | 'ask';
  reviewRounds: number;
  gateFailures: number;
  commandTimeoutSeconds: number;
  nudgeSeconds: number;
  stallSeconds: number;
  stageSeconds: number;
  parallelTasks: number;
  parallelGates: number;
  models: Record<string, string>;
  scopes: { fromDir: string[]; extra: string[] };
  commit: {
    enforce: boolean;
    types: string[];
    subjectMax: number;
    bodyMaxLines: number;
    requireScope: boolean;
    banned: string[];
  };
  comments: { warnAddedRatio: number; extensions: string[] };
  preCommit: { tool: string; extensions: string[]; args: string[]; fix: string | null }[];
  environments: Record<
    string,
    { proves: string[]; command: string | null; requires: string[]; reachableFromAgents: boolean; note: string | null }
  >;
  deploy: { command: string; requires: string[]; note: string | null } | null;
}
