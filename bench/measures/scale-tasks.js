import { atTenTimes, inWorkplace } from '../probes/scale.js';

export default atTenTimes({ size: 5000, noun: 'tasks', fill: inWorkplace('tasks'), command: ['board'], key: 'b' });
