import type { Random, Seat } from "roomwright";
import { Chart } from "./chart.ts";
import { NOWHERE, UNKNOWN, type Cell } from "./grid.ts";
import { allInSight } from "./sight.ts";
import { arrive, emptyPlaces, groundOf, type World } from "./world.ts";

/** Redraws the piles' sizes, all that is out of sight, others' memories, and unseen walls. */
export function scramble(world: World, seat: Seat | undefined, random: Random): void {
  const viewer = seat === undefined ? undefined : world.players[seat];
  const chart = new Chart(world);
  chart.update(viewer?.seen ?? []);
  // One kind of wall for another: which cells are spots decides what the viewer sees.
  world.terrain = world.terrain.replace(/[|+-]/g, (wall, cell: Cell) =>
    chart.cells[cell] === UNKNOWN ? random.pick(["|", "+", "-"]) : wall,
  );

  const inSight = allInSight(groundOf(world), viewer?.at ?? NOWHERE);
  const isHidden = (cell: Cell): boolean => inSight[cell] === 0;
  const free = random.shuffle(emptyPlaces(world).filter(isHidden));
  const moved = (cell: Cell): Cell => (isHidden(cell) ? (free.pop() ?? cell) : cell);

  const sizes = random.shuffle(world.piles.map(({ nuggets }) => nuggets));
  world.piles = world.piles.map(({ at }, index) => ({ at: moved(at), nuggets: sizes[index] }));
  for (const player of world.players) {
    if (player === viewer) continue;
    if (player.at === NOWHERE) player.seen = [];
    else arrive(world, player, moved(player.at));
  }
}
