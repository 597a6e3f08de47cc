/**
 * The framework's own refusals, by their codes. A sentence is for people and may be reworded. A
 * code is for programs, and stays.
 */
export const REFUSALS = {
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
  stalled: "The server cannot save moves just now. Try again in a moment.",
  matchMoved: "The match has left this server. Join it again.",
  gameFailed: "The game has failed, and the match is ending.",
  serverFailed: "The server failed. Try again.",
} as const;

/** `refused` stands for any other reason, such as one that a game's own rules give. */
export type RefusalCode = keyof typeof REFUSALS | "badRequest" | "notHost" | "refused";

const CODES = new Map<string, RefusalCode>(
  Object.entries(REFUSALS).map(([code, text]) => [text, code as RefusalCode]),
);

export function codeOf(refusal: string): RefusalCode {
  if (refusal.startsWith("Bad ")) return "badRequest";
  if (refusal.startsWith("Only the host ")) return "notHost";
  return CODES.get(refusal) ?? "refused";
}
