// Loaded into each scripted agent, so that it prints all the time, as a working client does.
import { colouredLine } from '../../bench/loads/lines.js';
import { createRandom } from '../../bench/loads/random.js';

const random = createRandom(process.pid);
const line = () => `${colouredLine(random, random.between(20, 150))}\r\n`;
// Twenty lines a second fill a member's history in a little over eight minutes.
setInterval(() => process.stdout.write(Array.from({ length: 5 }, line).join('')), 250).unref();
