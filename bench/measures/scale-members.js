import { quietPane, times } from '../loads/panes.js';
import { atTenTimes } from '../probes/scale.js';

export default atTenTimes({
  size: 128,
  noun: 'members',
  fill: (session, count) => session.open(times(count, (index) => quietPane(`pane${index}`))),
  command: ['list'],
  key: '/',
});
