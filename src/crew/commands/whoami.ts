import { callerOf } from '../call.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Say who the caller is',
  params: {},
  server: 'running',
  isRepeatable: true,

  run: (_, call) => callerOf(call),
});
