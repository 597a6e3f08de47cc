// What a move costs in each example that is played by turns. Players pick among their legal moves.
import { connect, newGuest } from "../../../client/net/connection.ts";
import type { LiveMatch } from "../../../client/net/live-match.ts";
import { seededRandom } from "../../../rules/fairness.ts";
import { inFlight, Rig, sourceOf, withRigs } from "../rig.ts";
import { interleave, type Bench, type Row } from "../rows.ts";

/** Seats, and so many moves of a match that none ends or pauses before them. */
const EXAMPLES = {
  "big-top": { seats: 2, moves: 10 },
  "connect-four": { seats: 2, moves: 6 },
  hearts: { seats: 4, moves: 7 },
  "liars-dice": { seats: 4, moves: 2 },
  rookery: { seats: 4, moves: 8 },
  waggle: { seats: 3, moves: 8 },
  werewolf: { seats: 5, moves: 2 },
};
const MATCHES = 8;

async function seatAll(rig: Rig, game: string, seats: number): Promise<LiveMatch[]> {
  const players: LiveMatch[] = [];
  while (players.length < seats) {
    const connection = connect({ url: rig.url, token: (await newGuest(rig.url)).token });
    const [host] = players;
    players.push(await (host ? connection.join(game, host.id) : connection.create(game)));
  }
  if (seats < players[0].maxSeats) await players[0].hosting!.start();
  return players;
}

function nextToMove(players: LiveMatch[]): Promise<LiveMatch> {
  return new Promise((resolve) => {
    const look = (): void => {
      const player = players.find((each) => each.canMove && each.moves().length > 0);
      if (!player) return;
      for (const stop of stops) stop();
      resolve(player);
    };
    const stops = players.map((player) => player.onChange(look));
    look();
  });
}

export const examples: Bench = (settings) => {
  const gameFiles = Object.keys(EXAMPLES).map((name) => sourceOf(`examples/${name}/game.ts`));
  return withRigs([Rig.start("roomwright", settings, undefined, { gameFiles })], async ([rig]) => {
    const random = seededRandom("examples");
    const trials = Object.entries(EXAMPLES).map(([game, { seats, moves }]) => async () => {
      const matches = await inFlight(MATCHES, MATCHES, () => seatAll(rig, game, seats));
      await Promise.all(matches.map(nextToMove));
      let made = 0;
      const play = async (players: LiveMatch[]): Promise<void> => {
        for (let move = 0; move < moves; move++) {
          const player = await nextToMove(players);
          if (!(await player.move(random.pick(player.moves())))) made++;
        }
      };
      const { cpuUs } = await rig.measure(() => Promise.all(matches.map(play)));
      for (const player of matches.flat()) player.leave();
      return cpuUs / made;
    });
    const results = await interleave(trials, settings.laps);
    return Object.entries(EXAMPLES).map(([game, { seats }], index): Row => ({
      work: `examples/${game}, ${seats} players: an opening move`,
      unit: "µs",
      measured: results[index],
    }));
  });
};
