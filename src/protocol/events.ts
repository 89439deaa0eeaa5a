/** One line of `crew events`. `text` says the same in words. */
export interface CrewEvent {
  time: string;
  type: 'summoned' | 'state' | 'released' | 'message' | 'delivery' | 'role' | 'assignment';
  member: string;
  text: string;
  [detail: string]: unknown;
}
