// The types of the arguments and the result of each command, by its name.
import type { ArgsOf, ResultOf } from '../protocol/command.ts';
import type { LOCAL_COMMANDS } from './local.ts';
import type { SERVER_COMMANDS } from './server.ts';

type Commands = typeof SERVER_COMMANDS & typeof LOCAL_COMMANDS;
type Named<Name extends CommandName> = Awaited<ReturnType<Commands[Name]>>['default'];

export type CommandName = keyof Commands;
export type Args<Name extends CommandName> = ArgsOf<Named<Name>['params']>;
export type Result<Name extends CommandName> = ResultOf<Named<Name>>;
