import merge from './merge.ts';

export default { ...merge, summary: 'Another name for crew merge' };
