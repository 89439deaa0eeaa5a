import { serverCommand } from '../../server-command.ts';

export default serverCommand({
  summary: "Say that a member's client has listed its tools through crew mcp",
  params: {},
  server: 'running',
  isRepeatable: true,

  run(_, { member }) {
    member?.noteTools();
    return null;
  },
});
