/**
 * The framework's own refusals, by their codes. A sentence is for people and may be reworded. A
 * code is for programs, and stays.
 */
const SENTENCES = {
  notStarted: "The match has not started.",
  alreadyStarted: "The match has started.",
  notOver: "The match is not over.",
  matchOver: "The match is over.",
  matchFull: "The match is full.",
  noSeat: "You have no seat in this match.",
  seatOut: "You are out of this match.",
  notYourTurn: "It is not your turn.",
  staleMove: "That move came too late: the game has moved on.",
  reusedId: "Another move has that id. Give each move an id of its own.",
  illegalMove: "That move is not legal now.",
  noChannel: "You cannot write there now.",
  noUndo: "That cannot be taken back now.",
  tooFast: "You are sending too fast. Wait a moment.",
  tooManyWaiting: "Too many of your requests are waiting.",
  tooManyPolls: "Too many long polls are open. Let one end first.",
  needsSocket: "A real-time game is played over a socket, not over HTTP.",
  unanswered: "The match has not answered. Ask again: a move with an id counts only once.",
  tooManyMoves: "You have made as many moves as one player may in one match.",
  tooLarge: "That move would make the game too large to show.",
  stalled: "The server cannot save moves just now. Try again in a moment.",
  matchMoved: "The match has left this server. Join it again.",
  removed: "You were removed from this match.",
  signedOut: "This player has signed out their other devices and links.",
  gameFailed: "The game has failed, and the match is ending.",
  serverFailed: "The server failed. Try again.",
} as const;

/** `refused` stands for any other reason, such as one that a game's own rules give. */
export type RefusalCode =
  | keyof typeof SENTENCES
  | "badRequest"
  | "notHost"
  | "noSpectators"
  | "refused";

/** Why something was not done. */
export interface Refused {
  readonly code: RefusalCode;
  readonly message: string;
}

export const REFUSALS = Object.fromEntries(
  Object.entries(SENTENCES).map(([code, message]) => [code, { code, message }]),
) as Record<keyof typeof SENTENCES, Refused>;

export function refused(message: string, code: RefusalCode = "refused"): Refused {
  return { code, message };
}
