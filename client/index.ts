export { connect, newGuest, type Connection, type MatchSettings } from "./connection.ts";
export { h } from "./elements.ts";
export { JoinError, type LinkState } from "./link.ts";
export type { LiveMatch } from "./live-match.ts";
export { isForThePage, prefersReducedMotion, seatColor, seatSymbol } from "./look.ts";
export type { GameView, InputStream, Mounted, Page, ShownMatch, ShownView } from "./match.ts";
export { playSound, type Tone } from "./sound.ts";
export { createStage, type Stage } from "./stage.ts";
