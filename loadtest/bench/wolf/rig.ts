// What Wolf's network benchmarks share: a real server, and players who run the page's own client
// state, without its drawing, over a slow link on loopback.
import { once } from "node:events";
import { connect as connectTo, createServer, type AddressInfo, type Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { pino } from "pino";
import { connect, type LiveMatch } from "../../../client/index.ts";
import { Director } from "../../../games/wolf/view/director.ts";
import type { Intent } from "../../../games/wolf/view/gunner.ts";
import type { Scene } from "../../../games/wolf/view/draw/scene.ts";
import type { wolf } from "../../../games/wolf/game.ts";
import { seededRandom } from "../../../rules/index.ts";
import type { Options } from "../../../games/wolf/rules/options.ts";
import type { WolfRules } from "../../../games/wolf/rules/rules.ts";
import { startServer, type RunningServer } from "../../../server/server.ts";

const FRAME_MS = 1000 / 60;
const HOST = "127.0.0.1";

export const STILL: Intent = { forward: 0, strafe: 0, turn: 0, fire: false };

/** Each way takes half the round trip, give or take up to the jitter. */
export interface Delay {
  roundTripMs: number;
  jitterMs: number;
}

export interface Player {
  match: LiveMatch<WolfRules>;
  director: Director;
  /** The last frame. */
  scene: Scene;
  /** What has come over TCP, WebSocket framing included. */
  bytes(): number;
  leave(): void;
}

export function serve(game: typeof wolf): Promise<RunningServer> {
  const log = pino({ level: "error" });
  return startServer({ games: [game], port: 0, host: HOST, log });
}

/** Resolves once the match has started with so many players, each on a link of their own. */
export async function seatPlayers(
  server: RunningServer,
  game: typeof wolf,
  plan: { count: number; options: Partial<Options>; delay: Delay },
): Promise<Player[]> {
  const seated: Omit<Player, "director" | "scene">[] = [];
  while (seated.length < plan.count) {
    const link = await slowLink(server.port, plan.delay, seated.length);
    const connection = connect({ url: link.url, token: (await server.issueGuest()).token });
    const match = await (seated[0]
      ? connection.join(game, seated[0].match.id)
      : connection.create(game, { options: plan.options, seed: "bench" }));
    const leave = (): void => {
      match.leave();
      link.close();
    };
    seated.push({ match, bytes: link.bytes, leave });
  }
  await seated[0].match.hosting!.start();
  while (seated.some(({ match }) => !match.view)) await sleep(FRAME_MS);
  return seated.map((player) => {
    const director = new Director(player.match, performance.now());
    player.match.onChange(() => director.hear());
    return { ...player, director, scene: director.frame(performance.now(), STILL) };
  });
}

/** Draws 60 frames a second. `intentOf` is called before each, and sees the one before. */
export async function play(
  players: Player[],
  seconds: number,
  intentOf: (player: Player, deltaMs: number) => Intent,
): Promise<void> {
  const began = performance.now();
  for (let last = began; last < began + seconds * 1000;) {
    await sleep(FRAME_MS - ((performance.now() - began) % FRAME_MS) + 1);
    const now = performance.now();
    for (const player of players) {
      player.scene = player.director.frame(now, intentOf(player, now - last));
    }
    last = now;
  }
}

export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1];
}

async function slowLink(
  port: number,
  { roundTripMs, jitterMs }: Delay,
  seed: number,
): Promise<{ url: string; bytes: () => number; close(): void }> {
  const random = seededRandom("link", seed);
  let bytes = 0;

  function carry(from: Socket, to: Socket): void {
    // TCP keeps order, so what is late holds up what follows.
    let earlier: Promise<unknown> = Promise.resolve();
    function later(act: () => void): void {
      const ms = roundTripMs / 2 + random.int(2 * jitterMs + 1) - jitterMs;
      earlier = Promise.all([earlier, ms > 0 && sleep(ms)]).then(act);
    }
    from.on("data", (data) => later(() => to.write(data)));
    from.on("close", () => later(() => to.destroy())).on("error", () => {});
  }

  const listener = createServer({ noDelay: true }, (client) => {
    const server = connectTo({ port, host: HOST, noDelay: true });
    server.on("data", (data) => (bytes += data.length));
    carry(client, server);
    carry(server, client);
  });
  await once(listener.listen(0, HOST), "listening");
  const url = `http://${HOST}:${(listener.address() as AddressInfo).port}`;
  return { url, bytes: () => bytes, close: () => void listener.close() };
}
