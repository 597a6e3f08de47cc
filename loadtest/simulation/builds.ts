// The builds that a run deploys, numbered from 0 as a store would number them.
import type { Later } from "../../match/rebuild.ts";
import type { OpenMatch } from "../../match/stored.ts";
import type { Game } from "../../match/game.ts";
import type { Entry, Header } from "../../rules/journal.ts";
import { Machine } from "../../rules/machine.ts";
import { buildsNamedIn } from "../../rules/upgrade.ts";
import { gamesOf, type Edition } from "./games.ts";

const made = new Map<number, Game[]>();

/** By turns, a build has no `upgrade`, a sound one, one that is not to be trusted, and a sound one. */
function editionOf(number: number): Edition {
  function upgrade(world: { bonus: number }): void {
    world.bonus = takesMatches(number) ? number : world.bonus + 1;
  }
  return { number, more: number % 4 === 0 ? {} : { upgrade } };
}

export function takesMatches(number: number): boolean {
  return number % 2 === 1;
}

export function gamesIn(number: number): Game[] {
  const build = { build: String(number), buildNumber: number };
  if (!made.has(number))
    made.set(
      number,
      gamesOf(editionOf(number)).map((game) => ({ ...game, ...build })),
    );
  return made.get(number)!;
}

export function gameIn(build: number | string, name: string): Game {
  return gamesIn(Number(build)).find((game) => game.name === name)!;
}

/** As `server/loader/library.ts` finds them, for a process that serves the build `newest`. */
export function laterThan({ record, entries, snapshot }: OpenMatch, newest: number): Later {
  const { game, build } = record.header;
  const named = buildsNamedIn(entries, snapshot?.state).map((id) => gameIn(id, game));
  const reached = Math.max(Number(build), ...named.map(({ buildNumber }) => buildNumber!));
  const ahead = Array.from({ length: newest - reached }, (_, n) => gameIn(reached + 1 + n, game));
  return { named, offered: ahead.filter(({ rules }) => rules.upgrade) };
}

/** One that can play these entries from their start. */
export function machineFor(header: Header, entries: Entry[]): Machine {
  const builds = buildsNamedIn(entries).map((id) => [id, gameIn(id, header.game).rules] as const);
  return new Machine(gameIn(header.build!, header.game).rules, header, undefined, new Map(builds));
}
