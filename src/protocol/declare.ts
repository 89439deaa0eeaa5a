export interface Param {
  type: 'string' | 'number' | 'boolean' | 'list';
  help: string;
  /** Given by position, in the order of declaration. A list takes all that remain. */
  positional?: boolean;
  /** Everything after `--`. */
  trailing?: boolean;
  required?: boolean;
  /** What help calls the value. */
  value?: string;
  short?: string;
  choices?: readonly string[];
  /** `-` reads at most this many bytes from standard input. */
  stdinLimit?: number;
  /** Leaving it out of a piped command does too. */
  isPiped?: boolean;
  /** Left out of the members' tool. */
  notForTools?: boolean;
}

export interface Operation {
  summary: string;
  params: Record<string, Param>;
  examples?: readonly string[];
  /** `start` starts the server if need be; `stored` only where there has been one; `running` never; `none` needs none. */
  server: 'start' | 'stored' | 'running' | 'none';
  /** From anyone else it becomes a request in Needs you, or without a server is refused. */
  personOnly?: boolean;
  /** Members have it as a tool. */
  isTool?: boolean;
  /** It takes over the terminal. */
  isView?: boolean;
  /** Left out of help: for clients' hooks and the dashboard. */
  hidden?: boolean;
}

type ValueOf<P extends Param> = P extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { string: string; number: number; boolean: boolean; list: string[] }[P['type']];

export type ArgsOf<Params extends Record<string, Param>> = {
  [Name in keyof Params as Params[Name] extends { required: true } ? Name : never]: ValueOf<Params[Name]>;
} & {
  [Name in keyof Params as Params[Name] extends { required: true } ? never : Name]?: ValueOf<Params[Name]>;
};

/** `leadClient` is `--lead-client`. */
export function flagOf(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
