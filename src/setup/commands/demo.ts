import { localCommand } from '../../project/local-command.ts';
import { runDemo } from '../demo/main.ts';

export default localCommand({
  summary: 'Watch a scripted crew take two tasks through the loop; needs no account',
  topic: 'Setup',
  params: {},
  personOnly: true,

  run: runDemo,
});
