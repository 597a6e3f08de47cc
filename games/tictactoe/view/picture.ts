import type { Seat } from "roomwright";
import type { Line } from "../rules/cube.ts";

/** What the cube and the flat layers both show. */
export interface Picture {
  cells: readonly number[];
  /** The cell marked last, or −1. */
  last: number;
  /** The lines that won the match. */
  won: readonly Line[];
  cursor: number;
  /** The seat that the cursor belongs to. Those who only watch have none, and are shown none. */
  seat: Seat | undefined;
  /** Whether a mark could be placed now. */
  ready: boolean;
}

/** How the cube and the flat layers report a pointer. */
export interface Pointing {
  hover(cell: number): void;
  press(cell: number, byTouch: boolean): void;
}
