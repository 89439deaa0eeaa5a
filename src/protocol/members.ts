import { CrewError } from './errors.ts';
import { oneLine } from './text.ts';

export const STATES = ['starting', 'idle', 'working', 'blocked', 'limited', 'asleep', 'exited', 'unknown'] as const;
export type State = (typeof STATES)[number];

/** From least to most. */
export const PERMISSIONS = ['read-only', 'strict', 'normal', 'trust'] as const;
export type Permissions = (typeof PERMISSIONS)[number];

export const ROLES = ['coordinator', 'worker', 'tester'] as const;
export type Role = (typeof ROLES)[number];

const ROLE_ALIASES: Record<Role, string[]> = {
  coordinator: ['coord', 'c', 'lead'],
  worker: ['w', 'work'],
  tester: ['test', 'qa'],
};
export const ROLE_NAMES = new Map(ROLES.flatMap((role) => [role, ...ROLE_ALIASES[role]].map((name) => [name, role])));

export function roleNamed(name: string): Role {
  const role = ROLE_NAMES.get(name.toLowerCase());
  if (!role) throw new CrewError(`There is no role "${oneLine(name, 40)}". Roles: ${ROLES.join(', ')}.`);
  return role;
}

export const BACKENDS = ['embedded', 'tmux', 'mux'] as const;

/** Who asks for an operation. `name` is how messages are signed. */
export interface Actor {
  kind: 'person' | 'member' | 'outside' | 'runner';
  name: string;
}

export const PERSON: Actor = { kind: 'person', name: 'person' };
export const OUTSIDE_AGENT: Actor = { kind: 'outside', name: 'outside-agent' };
/** crew itself, acting on a rule. */
export const RUNNER: Actor = { kind: 'runner', name: 'crew' };

export interface MemberInfo {
  name: string;
  client: string;
  state: State;
  /** If blocked, the question. If limited, for how long. If exited, how it ended. */
  detail: string | null;
  /** When its limit ends, in milliseconds since 1970, if the client has said. */
  resetsAt: number | null;
  /** How the last turn ended, until the person has seen it. */
  outcome: 'done' | 'failed' | null;
  /** Set once the member has exited: 128 plus the number of a signal, as in a shell, and null if it is not known. */
  exitCode?: number | null;
  /** When the state began, in milliseconds since 1970. */
  since: number;
  pid: number | null;
  cwd: string;
  backend: string;
  role: Role | null;
  persona: string | null;
  /** Its open assignment. */
  task: string | null;
  permissions: Permissions;
  /** Counted from 1. A member keeps its slot until it is released. */
  slot: number;
}
