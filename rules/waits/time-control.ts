import { z } from "zod";
import type { Clock } from "../contract.ts";

const BANKS = ["1+1", "3+2", "5+3", "10+5", "30+20"] as const;
const DAYS = ["1 day", "3 days", "7 days", "14 days"] as const;

const TURN_SECONDS = 60;

const options = {
  clock: z
    .enum(["per turn", ...BANKS, ...DAYS])
    .default("per turn")
    .meta({
      title: "Time control",
      description:
        "A bank is your time for the whole match, and each move adds its seconds. With days per move, you can leave and come back.",
      labels: Object.fromEntries([
        ...BANKS.map((bank) => [bank, `Bank of ${bank.replace("+", " min + ")} s`]),
        ...DAYS.map((days) => [days, `${days} per move`]),
      ]),
    }),
  turnSeconds: z
    .int()
    .min(0)
    .max(3600)
    .default(TURN_SECONDS)
    .meta({
      title: "Seconds per turn",
      description: "Only for the time control “per turn”. 0 means no clock.",
      labels: { 0: "No clock" },
    }),
};

/** A stored match may be older than the option `clock`. */
interface Chosen {
  clock?: string;
  turnSeconds: number;
}

function hasBank(least: number, below: number): (chosen: Chosen) => boolean {
  return ({ clock = "" }) => {
    const minutes = Number.parseInt(clock);
    return clock.includes("+") && minutes >= least && minutes < below;
  };
}

/** The usual choice of a board game: seconds per turn, a time bank, or days per move. */
export const timeControl = {
  /** To spread into the game's own options. */
  options,

  /** The rules' `clock`. */
  clock({ clock = "" }: Chosen): Clock | undefined {
    if (!clock.includes("+")) return undefined;
    const [minutes, seconds] = clock.split("+").map(Number);
    return { bankMs: 60_000 * minutes, incrementMs: 1000 * seconds };
  },

  /** The game's `pace`. */
  pace({ clock = "per turn", turnSeconds }: Chosen): "live" | "slow" {
    const isLive = clock === "per turn" ? turnSeconds > 0 : clock.includes("+");
    return isLive ? "live" : "slow";
  },

  /** The game's `rated`. Of the seconds per turn, only the default counts. */
  rated: {
    options: ["clock", "turnSeconds"] as const,
    kinds: {
      "per turn": ({ clock = "per turn", turnSeconds }: Chosen): boolean =>
        clock === "per turn" && turnSeconds === TURN_SECONDS,
      bullet: hasBank(0, 3),
      blitz: hasBank(3, 10),
      rapid: hasBank(10, 30),
      classical: hasBank(30, Infinity),
      daily: ({ clock = "" }: Chosen): boolean => clock.includes("day"),
    },
  },

  /** How long one turn may take; 0 if there is no limit, or only the bank's. */
  turnSeconds({ clock = "per turn", turnSeconds }: Chosen): number {
    if (clock === "per turn") return turnSeconds;
    return clock.includes("+") ? 0 : 86_400 * Number.parseInt(clock);
  },
};
