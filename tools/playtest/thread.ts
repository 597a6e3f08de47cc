import { gameIn } from "../../server/loader/game-file.ts";
import { playFixture, type Played } from "./match.ts";
import type { Fixture } from "./schedule.ts";

export interface Job {
  url: string;
  fixture: Fixture;
  withReplay: boolean;
}

export default async function work({ url, fixture, withReplay }: Job): Promise<Played> {
  const { game, version } = fixture.header;
  return playFixture(await gameIn(url, game, version), fixture, withReplay);
}
