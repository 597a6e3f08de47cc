export { readView } from "../schema/read.ts";
export { connect, newGuest, type Connection, type MatchSettings } from "./net/connection.ts";
export { h } from "./view/elements.ts";
export { JoinError } from "./net/join-error.ts";
export type { LinkState } from "./net/link.ts";
export type { LiveMatch } from "./net/live-match.ts";
export {
  isForThePage,
  prefersReducedMotion,
  seatColor,
  seatName,
  seatSymbol,
} from "./view/look.ts";
export type {
  GameView,
  InputStream,
  Mounted,
  Page,
  Sending,
  ShownMatch,
  ShownView,
} from "./view/match.ts";
export { piece, type Piece, type PieceChoice } from "./view/pieces/piece.ts";
export { createPieces, type Pieces } from "./view/pieces/pieces.ts";
export { playSound, type Tone } from "./view/sound.ts";
export { createStage, type Stage } from "./view/stage.ts";
export type { Step } from "./view/steps.ts";
