import type { Inputs } from "../rules/contract.ts";
import type { ChatLine, Dismissal } from "../schema/protocol.ts";
import type { Showing, Visitor } from "./match.ts";

/** Whatever carries a match to its visitors: a room, the simulation or a page. */
export interface Adapter {
  /** Throws if a view cannot travel. */
  show(showing: Showing): void;
  /** Throws if `show` would. It is asked before a result is stored. */
  check?(showing: Showing): void;
  /** Whether a view is over half its limit. `check` is then asked before every commit. */
  isNearLimit?(): boolean;
  dismiss(visitor: Visitor, why: Dismissal): void;
  say(line: ChatLine, to: Visitor[]): void;
  /** What the seats have sent for a tick, which is so many after the last that was taken. */
  gather(ahead: number): Inputs;
  /** A commit has failed, and is being repeated. The next `show` follows its success. */
  stalled(): void;
  /** The driver does nothing more. After "falling" comes "asleep", once the store has the match. */
  closed(why: "falling" | "asleep" | "finished" | "fenced"): void;
}
