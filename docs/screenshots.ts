// `npm run screenshots [SCENE...]` plays real matches on a server of its own, and photographs them
// into docs/images/. The players are the games' bots, seated as guests. It needs Chromium.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { BrowserContextOptions, Page } from "playwright-core";
import { connect, newGuest } from "../client/net/connection.ts";
import type { LiveMatch } from "../client/net/live-match.ts";
import type { Game } from "../match/game.ts";
import { blackjack, nuggets, oneleft, tictactoe, wolf } from "../games/index.ts";
import { think } from "../bots/bot.ts";
import type { View } from "../rules/contract.ts";
import { localMatch } from "../rules/testing.ts";
import { columnOf, NOWHERE, type Cell } from "../games/nuggets/rules/grid.ts";
import { parseReplayFile } from "../rules/replay/file.ts";
import { ReplayPlayer } from "../rules/replay/player.ts";
import { angleOf, FULL_TURN, turnBetween } from "../games/wolf/rules/angles.ts";
import { arenaOf } from "../games/wolf/rules/arena.ts";
import type { World } from "../games/wolf/rules/world.ts";
import type { Guest } from "../schema/api.ts";
import { buildSite, DESKTOP, launchChromium, PHONE } from "../test/support/browser.ts";
import { spawnServer, testServer } from "../test/support/server.ts";
import { until } from "../test/support/until.ts";

const QUALITY = 85;
/** For entrances and deals to finish. */
const SETTLE_MS = 2500;
const PATIENCE_MS = 180_000;
const CHASERS = 4;
const DARK = { colorScheme: "dark" } as const;
const SHARP_PHONE = { ...PHONE, ...DARK, deviceScaleFactor: 1.5 };

const server = await testServer({ site: await buildSite() });
const browser = await launchChromium();
const guests = await Promise.all(Array.from({ length: 4 }, () => newGuest(server.url)));

function fileOf(name: string): URL {
  return new URL(`images/${name}.webp`, import.meta.url);
}

async function open(path: string, options: BrowserContextOptions, guest?: Guest): Promise<Page> {
  const localStorage = [{ name: "roomwright.identity", value: JSON.stringify(guest ?? null) }];
  const storageState = { cookies: [], origins: [{ origin: server.url, localStorage }] };
  const page = await browser.newPage({ ...options, storageState });
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(`${server.url}/${path}`);
  await page.waitForSelector("[data-mounted], .lobby, .cards");
  return page;
}

async function capture(page: Page): Promise<string> {
  await page.waitForSelector("[aria-busy=true]", { state: "detached" });
  await page.waitForTimeout(SETTLE_MS);
  return (await page.screenshot()).toString("base64");
}

/** Closes the page too. */
async function photograph(page: Page, name: string, captured?: string): Promise<void> {
  const png = captured ?? (await capture(page));
  // Playwright writes no WebP, which is a fraction of the size.
  const webp = await page.evaluate<string>(`(async () => {
    const image = Object.assign(new Image(), { src: "data:image/png;base64,${png}" });
    await image.decode();
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    return canvas.toDataURL("image/webp", ${QUALITY / 100}).split(",")[1];
  })()`);
  writeFileSync(fileOf(name), webp, "base64");
  console.log(`docs/images/${name}.webp`);
  await page.close();
}

/** Each page takes the first guest's seat, in a match of its own so that no clock runs out. */
async function photographSeat(
  name: string,
  play: () => Promise<LiveMatch[]>,
  theme: object = DARK,
): Promise<void> {
  const screens = { [name]: { ...DESKTOP, ...theme }, [`${name}-phone`]: SHARP_PHONE };
  for (const [file, screen] of Object.entries(screens)) {
    const [{ id }] = await play();
    const page = await open(`m/${id}`, screen, guests[0]);
    // The first ping is taken while the page is busy loading.
    await page.waitForSelector(".meter .lit:last-child", { state: "attached" });
    await photograph(page, file);
  }
}

function as({ token }: Guest): ReturnType<typeof connect> {
  return connect({ url: server.url, token });
}

/** A started match, as each of its players sees it. */
async function seated(game: Game, count: number, seed?: string): Promise<LiveMatch[]> {
  const seats = [await as(guests[0]).create(game, { seed })];
  for (const guest of guests.slice(1, count)) seats.push(await as(guest).join(game, seats[0].id));
  if (count < seats[0].maxSeats) await seats[0].hosting!.start();
  await until(() => seats.every(({ view }) => view));
  return seats;
}

async function playOne(game: Game, match: LiveMatch): Promise<void> {
  const { view, seat, id } = match;
  const task = { view: view as View, seat: seat!, seed: [id, Math.random()] };
  await match.move(think(game, { ...task, level: "medium" }) as never);
}

/** So many moves into a match of two. If it ends before, another. */
async function boardGame(game: Game, length: number): Promise<LiveMatch[]> {
  const seats = await seated(game, 2);
  for (let moves = 0; moves <= length; moves++) {
    const match = seats[moves % 2];
    await until(() => match.canMove || match.outcome);
    if (match.outcome) return boardGame(game, length);
    if (moves < length) await playOne(game, match);
  }
  await seats[1].say("Good luck!");
  await seats[0].say("You too.");
  return seats;
}

/**
 * A seed and moves after which the first seat knows some of the map, and has gold and a rival close
 * by. Few matches have such a moment, so it is sought with no server, which would pace the moves.
 */
async function findChase(): Promise<{ seed: string; moves: unknown[] }> {
  for (let seed = 0; ; seed++) {
    const match = localMatch(nuggets, { seats: CHASERS, seed: String(seed) });
    const moves: unknown[] = [];
    while (!match.outcome && moves.length < 400) {
      const seat = moves.length % CHASERS;
      const move = (await match.botMove(seat))!;
      match.move(seat, move);
      moves.push(move);
      const { shared, own } = match.view(0);
      const isClose = (cell: Cell): boolean =>
        cell !== NOWHERE && Math.abs(columnOf(shared, cell) - columnOf(shared, own.places[0])) < 6;
      const isChase = [own.gold, own.places].every((cells) => cells.filter(isClose).length > 1);
      if (moves.length > 150 && isChase) return { seed: String(seed), moves };
    }
  }
}

/** How much there is to see through the first seat's eyes: enemies in sight, the nearer the better. */
function dramaOf({ map, players, enemies, tick }: World): number {
  const eyes = players[0];
  const { walls } = arenaOf(map);
  const distances = enemies.flatMap((enemy) => {
    const [dx, dy] = [enemy.x - eyes.x, enemy.y - eyes.y];
    const ahead = Math.abs(turnBetween(eyes.angle, angleOf(dx, dy))) < FULL_TURN / 12;
    return ahead && walls.sees(eyes, enemy) ? Math.hypot(dx, dy) : [];
  });
  const dazzled = tick - eyes.shot.firedAt < 4;
  const jostled = Math.hypot(players[1].x - eyes.x, players[1].y - eyes.y) < 60;
  if (dazzled || jostled || eyes.health < 60 || Math.min(...distances) < 55) return 0;
  return distances.reduce((sum, distance) => sum + 1 / distance, 0);
}

const SCENES: Record<string, () => Promise<void>> = {
  async front() {
    await boardGame(tictactoe, 2);
    await as(guests[2]).create(blackjack, { table: "Friday night" });
    await photograph(await open("", { viewport: { width: 1280, height: 1210 } }), "front");
  },

  tictactoe: () => photographSeat("tictactoe", () => boardGame(tictactoe, 14)),
  oneleft: () => photographSeat("oneleft", () => boardGame(oneleft, 10), {}),

  async nuggets() {
    const { seed, moves } = await findChase();
    await photographSeat("nuggets", async () => {
      const seats = await seated(nuggets, CHASERS, seed);
      for (const [index, move] of moves.entries()) await seats[index % CHASERS].move(move as never);
      return seats;
    });
  },

  async blackjack() {
    const host = await newGuest(server.url);
    const lobby = await as(host).create(blackjack, { spectate: true });
    const others: LiveMatch[] = [];
    for (const guest of guests.slice(1)) others.push(await as(guest).join(blackjack, lobby.id));
    // Both screens are ready before the deal, since a decision has only twenty seconds.
    const phone = await open(`m/${lobby.id}`, SHARP_PHONE, guests[0]);
    const table = await open(`m/${lobby.id}?watch`, { ...DESKTOP, ...DARK }, host);
    await table.keyboard.press("Space");
    await until(async () => {
      for (const match of others) if (match.canMove) await playOne(blackjack, match);
      return String(others[0].awaited) === String(others.length);
    }, PATIENCE_MS);
    await table.waitForTimeout(2 * SETTLE_MS);
    const captured = await Promise.all([capture(table), capture(phone)]);
    await photograph(table, "blackjack", captured[0]);
    await photograph(phone, "blackjack-phone", captured[1]);
  },

  // A live match would not hold still, so this is a replay, stopped at its best moment.
  async wolf() {
    const match = await as(guests[0]).create(wolf, { spectate: true, options: { enemies: 24 } });
    for (const level of ["hard", "medium"] as const) await match.hosting!.addBot(level);
    await match.hosting!.start();
    // Good bots can hold out for a long time.
    await until(() => match.outcome ?? (match.view?.shared.tick ?? 0) > 3000, PATIENCE_MS);
    await server.service.roomServices.rooms.get(match.id)?.halt("stopped");
    const file = await fetch(`${server.url}/api/matches/${match.id}/replay`);
    const player = new ReplayPlayer(wolf.rules, parseReplayFile(await file.text()));
    let best = { drama: -1, position: 0 };
    for (; player.position < player.length; player.step()) {
      const drama = dramaOf(player.state.world as World);
      if (drama > best.drama) best = { drama, position: player.position };
    }
    const path = `m/${match.id}?t=${best.position}&seat=0`;
    await photograph(await open(path, { ...DESKTOP, ...DARK }), "wolf");
    const phone = await open(path, SHARP_PHONE);
    await phone.getByRole("button", { name: "Top-down" }).click();
    await photograph(phone, "wolf-phone");
  },

  async "dev-page"() {
    const game = fileURLToPath(new URL("../examples/connect-four/game.ts", import.meta.url));
    const flags = ["--dev", "--no-built-in-games", "--game", game, "--site", await buildSite()];
    const own = await spawnServer({ flags });
    try {
      const page = await browser.newPage(DESKTOP);
      page.setDefaultTimeout(PATIENCE_MS);
      await page.goto(`${own.url}/dev/connect-four`);
      await page.getByRole("button", { name: "Scenes" }).click();
      await page.getByRole("button", { name: "One from a diagonal" }).click();
      await page.getByText("10 / 10").waitFor();
      await page.getByRole("slider").fill("8");
      await page.getByRole("slider").blur();
      await photograph(page, "dev-page");
    } finally {
      await own.stop();
    }
  },

  /** The five games in one picture, from the files of the other scenes. */
  async games() {
    const image = (name: string, area: string): string =>
      `<img style="grid-area:${area}" src="data:image/webp;base64,${readFileSync(fileOf(name), "base64")}">`;
    const page = await browser.newPage({ viewport: { width: 1604, height: 788 } });
    await page.setContent(`
      <style>
        body { display: grid; grid-template: "a b e" 378px "c d e" 378px / 604px 604px 1fr;
          gap: 10px; margin: 11px; background: #050a09 }
        img { width: 100%; height: 100%; object-fit: cover; border-radius: 10px }
      </style>
      ${image("tictactoe", "a")}${image("wolf", "b")}${image("blackjack", "c")}
      ${image("nuggets", "d")}${image("oneleft-phone", "e")}`);
    await photograph(page, "games");
  },
};

try {
  const asked = process.argv.slice(2);
  for (const name of asked.length > 0 ? asked : Object.keys(SCENES)) {
    if (!Object.hasOwn(SCENES, name)) {
      throw new Error(
        `There is no scene "${name}". Choose from: ${Object.keys(SCENES).join(", ")}.`,
      );
    }
    await SCENES[name]();
  }
} finally {
  await browser.close();
  await server.stop();
}
// The guests' connections would try to come back for ever.
process.exit();
