import { echoBesideGates, SUITE } from '../probes/gates.js';

export default {
  figures: { time: 'Key to echo while two gates run test suites, p99, ms' },
  crewOnly: true,
  against: 'no gates',
  run: (session) => echoBesideGates(session, SUITE),
};
