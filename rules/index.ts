// What a game's rules and bots may use.
import "./ambient.ts";

export type { Bot, BotTurn } from "../bots/bot.ts";
export { tickRules, TICKS_PER_SECOND, turnRules } from "./contract.ts";
export type {
  Channels,
  Clock,
  Inputs,
  Lagged,
  Match,
  Outcome,
  Seat,
  View,
  Wait,
} from "./contract.ts";
export type { MoveOf, OptionsOf, Rules, TickRules, TurnRules, ViewOf } from "./contract.ts";
export type { EventOf, InputOf, OwnOf, SharedOf, WorldOf } from "./contract.ts";
export { withDrawOffers } from "./waits/draw-offers.ts";
export { seededRandom } from "./fairness.ts";
export type { Flow, FlowMatch, FlowRules } from "./flow/contract.ts";
export type { Action, FlowMove, LogLine, Question } from "./flow/question.ts";
export { flowRules } from "./flow/rules.ts";
export type { Level } from "./journal.ts";
export type { Random } from "./random.ts";
export { Refusal } from "./text/refusal.ts";
export { timeControl } from "./waits/time-control.ts";
export type { Takeback } from "./undo/undo.ts";
export { remember, rewind } from "./real-time/rewind.ts";
export type { SmoothPath } from "./real-time/smooth.ts";
export { atan2, cos, sin } from "./trig.ts";
