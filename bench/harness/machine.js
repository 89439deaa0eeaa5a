import os from 'node:os';

export const describeMachine = () => ({
  processor: os.cpus()[0]?.model.trim() ?? 'Unknown processor',
  cores: os.availableParallelism(),
  memoryGb: Math.round(os.totalmem() / 1e9),
  system: `${os.type()} ${os.release()} ${os.arch()}`,
  node: process.versions.node,
});
