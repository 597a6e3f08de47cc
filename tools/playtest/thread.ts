import { takeGame, type SharedGame } from "../../server/loader/threads.ts";
import { playFixture, type Played } from "./match.ts";
import type { Fixture } from "./schedule.ts";

export interface Job {
  game: SharedGame;
  fixture: Fixture;
  withReplay: boolean;
}

export default async function work({ game, fixture, withReplay }: Job): Promise<Played> {
  return playFixture(await takeGame(game), fixture, withReplay);
}
