// Prints the Debian packages that the suites beyond `npm test` need and this machine lacks.
import { missingPackages } from '../test/support/programs.js';

console.log(missingPackages().join(' '));
