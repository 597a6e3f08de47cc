// The costliest maps that a guest may paste: how long each holds the server's thread.
import { nuggets } from "../../games/nuggets/game.ts";
import { wolf } from "../../games/wolf/game.ts";
import type { Game } from "../../match/game.ts";
import { seededRandom } from "../../rules/fairness.ts";
import { localMatch } from "../../rules/local-match.ts";
import { seatRange } from "../../rules/options.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Bench, Row } from "./rows.ts";

const HOLD_MS = 100;
const MOST_PERCENT = 50;
const HARD_BOT_MS = 140;

type Wall = number[];

/** Processor time, so that a busy machine changes little. */
async function msOf(work: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  const began = performance.now();
  await work();
  const { user, system } = process.cpuUsage(before);
  return Math.min((user + system) / 1000, performance.now() - began);
}

/** Takes the steps that a server does, between which other matches have their turns. */
async function creating(game: Game, options: object): Promise<{ ms: number; refused: boolean }> {
  const steps = game.warmUp!(options);
  let ms = 0;
  try {
    for (let done = false; !done;) {
      ms = Math.max(ms, await msOf(() => (done = steps.next().done === true)));
    }
    ms = Math.max(ms, await msOf(() => seatRange(game.rules, game.prepare!(options, {}))));
    return { ms, refused: false };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ms, refused: true };
  }
}

function wolfMap(size: number, count: number, wallAt: (index: number) => Wall): string {
  const walls = Array.from({ length: count }, (_, index) => wallAt(index).join(" "));
  return [`${count} ${size} ${size}`, ...walls].join("\n");
}

/** Each lap gets other maps, since a process remembers the last few. */
export function wolfMaps(lap: number): Record<string, string> {
  const random = seededRandom("walls", lap);
  const size = 5000 - lap;
  const stacked = (i: number): Wall => [1, 1 + i / 4000, 69 - lap / 10, 1];
  return {
    "2,000 long walls (refused)": wolfMap(size, 2000, () => [
      0,
      random.int(size),
      size,
      random.int(size),
    ]),
    "2,000 stacked walls (refused)": wolfMap(70, 2000, stacked),
    "the most stacked walls": wolfMap(70, 96, stacked),
    "the longest walls, in one bundle": wolfMap(size, 48, (i) => [0, 900 + i / 99, size, 2000]),
    "the longest walls, scattered": wolfMap(size, 2000, () => {
      const [x, y] = [random.int(size - 88), random.int(size - 88)];
      return random.pick([
        [x, y, x + 88, y + 88],
        [x + 88, y, x, y + 88],
      ]);
    }),
  };
}

/** About the most that a pasted map may have in its largest room. */
export const MOST_PILLARS = 120;

export function openRoom(lap: number, pillars: number): string {
  const random = seededRandom("pillars", lap);
  const rows = Array.from({ length: 254 }, () => Array<string>(255).fill("."));
  for (let count = 0; count < pillars; count++) rows[random.int(254)][random.int(255)] = "+";
  return rows.map((row) => `${row.join("")}\n`).join("");
}

export const hardMaps: Bench = async ({ laps, short }) => {
  const rows = new Map<string, Row>();
  for (let lap = 0; lap <= laps; lap++) {
    // The first lap only warms up.
    const note = (work: string, unit: "ms" | "%", value: number): void => {
      const target = unit === "ms" ? HOLD_MS : MOST_PERCENT;
      if (!rows.has(work)) rows.set(work, { work, unit, measured: [], target });
      if (lap > 0) rows.get(work)!.measured.push(value);
    };

    for (const [name, mapText] of Object.entries(wolfMaps(lap))) {
      const options = { map: "", mapText, enemies: 256, practice: true };
      const { ms, refused } = await creating(wolf, options);
      note(`Wolf, ${name}: the longest step of creating`, "ms", ms);
      if (refused) continue;
      const start = (): ReturnType<typeof localMatch> => localMatch(wolf, { options, seats: 4 });
      note(`Wolf, ${name}: starting with 256 enemies`, "ms", await msOf(start));
      const match = localMatch(wolf, { options, seats: 4 });
      const ticks = short ? 3 : 60;
      const playing = await msOf(async () => {
        for (let tick = 0; tick < ticks; tick++) {
          const [one, two, three] = await Promise.all(
            [1, 2, 3].map((s) => match.botMove(s, "hard")),
          );
          match.step({ 1: one, 2: two, 3: three });
        }
      });
      note(`Wolf, ${name}: share of the thread, with 3 bots`, "%", (playing / ticks) * 3);
    }

    for (const [name, pillars] of Object.entries({
      "one open room": 0,
      "with 20 pillars": 20,
      "with the most pillars": MOST_PILLARS,
    })) {
      const options = { map: "", mapText: openRoom(lap, pillars) };
      const { ms } = await creating(nuggets, options);
      note(`Nuggets, 254×255, ${name}: the longest step of creating`, "ms", ms);
      const start = (): unknown => localMatch(nuggets, { options, seats: 25 });
      note(`Nuggets, 254×255, ${name}: starting with 25 seats`, "ms", await msOf(start));
      const match = localMatch(nuggets, { options, seats: 25 });
      const times: number[] = [];
      for (let move = 0; move < (short ? 25 : 250) && !match.outcome; move++) {
        times.push(
          await msOf(async () => {
            match.move(move % 25, await match.botMove(move % 25, "hard"));
            for (let seat = 0; seat < 25; seat++) nuggets.rules.own!(match.world, seat);
          }),
        );
      }
      const mean = times.reduce((sum, ms) => sum + ms) / times.length;
      note(`Nuggets, 254×255, ${name}: the longest move`, "ms", Math.max(...times));
      note(
        `Nuggets, 254×255, ${name}: share of the thread, with 25 hard bots`,
        "%",
        (mean * 2500) / HARD_BOT_MS,
      );
    }
  }
  return [...rows.values()];
};
