export { isForThePage, prefersReducedMotion, seatColor, seatSymbol } from "./look.ts";
export type { GameView, InputStream, Mounted, Page, ShownMatch, ShownView } from "./match.ts";
export { playSound, type Tone } from "./sound.ts";
export { createStage, type Stage } from "./stage.ts";
