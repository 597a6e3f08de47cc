export interface RoomLimits {
  /** From one player to one match, on average. */
  messagesPerSecond: number;
  messageBurst: number;
  /** Chat lines, renames and changes to the lobby, likewise. */
  remarksPerSecond: number;
  remarkBurst: number;
  /** What a socket may leave unread. */
  backlogBytes: number;
  spectators: number;
  /** The length of a real-time match, and the entries of a turn-based one. */
  matchMs: number;
  matchEntries: number;
  /** With nobody connected, a turn-based match falls asleep after this long, */
  sleepMs: number;
  /** and is kept for this long. */
  keepMs: number;
  /** A match that is played live, and that nobody comes to, is abandoned after this long, */
  abandonMs: number;
  /** and any other lobby after this long. */
  invitationMs: number;
  /** A seat over HTTP counts as present for this long after each request. */
  httpAwayMs: number;
  /** A public lobby gives up the seat of someone who has been away this long. */
  lobbyAwayMs: number;
  /** How long a start waits for a page of the site that is still loading the game. */
  loadingMs: number;
  /** Strangers are no longer sent to a lobby whose host has kept others waiting this long. */
  lobbyIdleMs: number;
  /** A finished match's room stays open this long with nobody in it, */
  emptyMs: number;
  /** and at most this long. */
  lingerMs: number;
}

export const ROOM_LIMITS: RoomLimits = {
  messagesPerSecond: 150,
  messageBurst: 300,
  remarksPerSecond: 1,
  remarkBurst: 40,
  backlogBytes: 2 * 1024 * 1024,
  spectators: 200,
  matchMs: 24 * 3_600_000,
  matchEntries: 500_000,
  sleepMs: 30_000,
  keepMs: 35 * 86_400_000,
  abandonMs: 600_000,
  invitationMs: 7 * 86_400_000,
  httpAwayMs: 120_000,
  lobbyAwayMs: 60_000,
  loadingMs: 20_000,
  lobbyIdleMs: 120_000,
  emptyMs: 15_000,
  lingerMs: 1_800_000,
};
