/** The mission record, as `.crew/mission.json` holds it. Times are RFC 3339. */
export interface Mission {
  title: string;
  started: string;
  status?: string;
  status_at?: string;
  tasks?: MissionItem[];
  lanes?: MissionItem[];
}

export interface MissionItem {
  text: string;
  owner?: string;
  artifact?: string;
  active?: boolean;
  done?: string;
  started?: string;
  tasks?: MissionItem[];
}

/** What the mission file holds at one moment. `done` and `total` count items at every level. */
export type MissionState =
  | { kind: 'none' }
  | { kind: 'valid'; mission: Mission; done: number; total: number }
  | { kind: 'invalid'; path: string; error: string };
