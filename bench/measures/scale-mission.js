import { atTenTimes, inWorkplace } from '../probes/scale.js';

export default atTenTimes({
  size: 100_000,
  noun: 'mission items',
  fill: inWorkplace('missionItems'),
  command: ['mission'],
  key: 'c',
});
