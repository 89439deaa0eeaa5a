// The permission rules that the plugins for opencode and pi share.

/** The name of each of crew's tools begins with this. */
export const TOOL_PREFIX = 'crew_';

export const READ_ONLY_REFUSAL = 'Denied: this member is read-only.';
