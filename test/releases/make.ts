// `npx tsx test/releases/make.ts` stores matches with this version, in a folder named after it.
// Run it once, at a release. What it writes is never changed afterwards.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connect, newGuest } from "../../client/net/connection.ts";
import * as games from "../../games/index.ts";
import { program } from "../../loadtest/faults/programs.ts";
import { startPostgres } from "../../loadtest/faults/services.ts";
import { think } from "../../bots/bot.ts";
import { isRealTime } from "../../rules/contract.ts";
import { hashData } from "../../rules/fairness.ts";
import { moveToPostgres } from "../../store/postgres/move.ts";
import { backUp } from "../../store/sqlite/backup.ts";
import { roomOf } from "../support/rooms.ts";
import { startedMatch } from "../support/sdk.ts";
import { testServer } from "../support/server.ts";
import { tempFolder } from "../support/temp-folder.ts";
import { until } from "../support/until.ts";

const { version } = JSON.parse(readFileSync("package.json", "utf8"));
const folder = join("test/fixtures/releases", version);
mkdirSync("test/fixtures/releases", { recursive: true });
mkdirSync(folder);

// With no site, the store keeps no views, which would hold all of Pixi and three.js.
const data = tempFolder();
const asleep = await leaveAsleep();
const server = await testServer({ data, site: false });
const { url, service } = server;
const guests = [await newGuest(url, "Zoë 🎲"), await newGuest(url)];

/** A match with days for a move and a line of chat, whose second player has revoked a token. */
async function leaveAsleep() {
  const early = await testServer({ data, site: false, limits: { sleepMs: 100 } });
  const options = { clock: "3 days" };
  const { id, guests: players, rooms } = await startedMatch(early.url, "tictactoe", 2, { options });
  await rooms[0].request("move", { move: { x: 0, y: 0, z: 0 } });
  await rooms[0].request("chat", { text: "Till tomorrow 🌙" });
  await Promise.all(rooms.map((room) => room.leave()));
  const { token } = await early.service.guests.revoke(players[1].token);
  await until(async () => (await early.service.store.asleep(1)).length > 0);
  await early.stop();
  return { id, token, revokedToken: players[1].token };
}

/** The guests play with the game's bot, to the end or for so many turns. */
async function play(game, settings, turns = Infinity) {
  const [host, other] = guests.map(({ token }) => connect({ url, token }));
  const seats = [await host.create(game, settings)];
  const { id } = seats[0];
  seats.push(await other.join(game, id));
  if (seats[0].maxSeats > 2) await seats[0].hosting!.start();
  const { machine } = roomOf(id).driver.match;
  const memories = [{}, {}];
  let sentAt = -1;
  await until(async () => {
    for (const [seat, match] of seats.entries()) {
      if (!match.view) continue;
      const task = { view: match.view, seat, level: "medium", seed: [id, machine.state.turns] };
      if (match.canMove && !isRealTime(game.rules))
        await match.move(think(game, task, memories[seat]));
      else if (match.inputs && sentAt < machine.state.turns)
        match.steer(think(game, task, memories[seat]));
    }
    sentAt = machine.state.turns;
    return seats[0].outcome || machine.state.turns >= turns;
  }, 600_000);
  for (const match of seats) match.leave();
  return { id, machine };
}

const short = { blackjack: { rules: "casino", rounds: 8 }, wolf: { enemies: 40 } };
const finished = await Promise.all(
  Object.values(games).map(async (game) => {
    const { id } = await play(game, { options: short[game.name] });
    const replay = await fetch(`${url}/api/matches/${id}/replay`);
    writeFileSync(join(folder, `${game.name}.jsonl`), await replay.text());
    await until(() => !roomOf(id), 60_000);
    return service.store.summary(id);
  }),
);
// Wolf's match is long enough to have a snapshot.
const begun = await Promise.all(
  Object.values(games).map((game) => play(game, { private: true }, game.name === "wolf" ? 320 : 5)),
);
await service.store.ban({ player: "banned", reason: "Flooding", at: Date.now() });
await service.store.postNotice("Back at noon");
const standings = await service.store.rankingsOf(guests[0].id);
await server.stop();

const unfinished = begun.map(({ id, machine: { header, state } }) => ({
  id,
  game: header.game,
  turns: state.turns,
  shared: hashData(games[header.game].rules.shared(state.world)),
}));
backUp(data, join(folder, "store.db"));
const postgres = await startPostgres();
await moveToPostgres(data, postgres.url);
const dump = execFileSync(program("pg_dump"), ["--no-owner", "--inserts", postgres.url], {
  maxBuffer: 2 ** 26,
});
// Without comments and psql's own commands, so that any client can run it.
writeFileSync(join(folder, "postgres.sql"), String(dump).replaceAll(/^(--.*|\\.*)?\n/gm, ""));
await postgres.remove();
const facts = { guests, finished, unfinished, asleep, standings };
writeFileSync(join(folder, "facts.json"), `${JSON.stringify(facts, null, 1)}\n`);
process.exit();
