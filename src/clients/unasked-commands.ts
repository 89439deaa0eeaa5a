/** crew's commands that an agent may run without asking. Each checks for itself what its caller may do. */
export const CREW_COMMANDS = [
  ...'list screen wait inbox message summon release role owners whoami status events cost kb mission runs modes do'.split(
    ' ',
  ),
  ...'spec spec-template run board card diff comments scope conflicts collisions done ask request-scope verdict'.split(
    ' ',
  ),
  ...['hand-in', 'allow', 'help', '--help', '--version', 'persona list', 'persona show', 'skill list', 'skill show'],
].map((name) => `crew ${name}`);
