import { outcomeIn } from "../../client/net/read-envelope.ts";
import type { Player, Reply } from "../../match/match.ts";
import { sleep } from "../../match/services.ts";
import type { ChatLine, Hello } from "../../schema/protocol.ts";
import { differences, pictureOf } from "./checks.ts";
import { PAIR } from "./games.ts";
import { Line } from "./line.ts";
import { makeMove, transcriptOf } from "./moves.ts";
import { reach, send, type Network, type Route } from "./network.ts";
import { witnessed, type Witnessed } from "./world.ts";

/** Long enough for a deadline to pass while the match sleeps, and for a seat to be lost. */
const AWAY_MS = 6000;
/** How long a player waits for others, in a lobby or for a rematch. */
const PATIENCE_MS = 5000;
/** Fewer than the store keeps of a match, so that each must be there. */
const MAX_LINES = 8;

type Link = Route & { line: Line };

/** A person at a socket. They come and go, move, talk, take moves back and ask for a rematch. */
export class Person {
  readonly #network: Network;
  readonly #id: string;
  readonly #player: Player;
  readonly #spectate: boolean;
  readonly #seen: Witnessed;
  #link: Link | undefined;
  #lines = 0;

  constructor(network: Network, id: string, player: Player, spectate = false) {
    this.#network = network;
    this.#id = id;
    this.#player = player;
    this.#spectate = spectate;
    this.#seen = witnessed(network.world, id);
  }

  /** Resolves once the match is over, or has no place for them. */
  async visit(): Promise<void> {
    const { time } = this.#network.world;
    const cameAt = time.now();
    for (let link; (link = await this.#connected());) {
      const { line } = link;
      this.#witness(link);
      if (line.state.phase === "over") return this.#linger(link);
      if (this.#oneIn(7)) await this.#stepOut();
      else if (this.#oneIn(9)) await this.#talk(line);
      else if (this.#spectate) await this.#think();
      else if (this.#oneIn(10)) await this.#compare(link);
      else if (line.state.heldFor === "loading") await this.#ask("page", { state: "drawn" });
      else if (line.state.phase === "playing") await this.#play(link);
      else if (time.now() > cameAt + PATIENCE_MS) await this.#ask("addBot");
      await this.#think();
    }
  }

  async #play({ line, room }: Link): Promise<void> {
    const { takeback = {}, canMove, moves } = line.aside;
    const told = transcriptOf(this.#network, this.#id, this.#player.id);
    if (takeback.mustAnswer) await this.#undo({ agree: !this.#oneIn(3) });
    else if (line.state.undo && this.#oneIn(8)) await this.#undo({});
    else if (this.#oneIn(300)) await this.#ask("resign");
    else if ((canMove || this.#oneIn(10)) && !room.driver.match.isRealTime) {
      await makeMove(this.#network, told, { moves, wait: line.state.wait }, async (body) =>
        (await this.#connected()) ? ((await this.#ask("move", body)) ?? "again") : "closed",
      );
    }
  }

  async #undo(body: object): Promise<void> {
    const reply = await this.#ask("undo", body);
    if (reply && !reply.refusal) this.#seen.undos++;
  }

  async #talk({ aside }: Line): Promise<void> {
    if (this.#lines++ >= MAX_LINES) return;
    const { random } = this.#network.world;
    const channel = aside.channels?.length ? random.pick(aside.channels).name : "";
    const text = `${channel} ${++this.#network.serial}`.trim();
    const reply = await this.#ask("chat", { text, channel });
    if (reply && !reply.refusal) this.#seen.said.push(text);
  }

  /** Asks for the same seat's turn over HTTP. */
  async #compare({ process, room, line }: Link): Promise<void> {
    const { world } = this.#network;
    await send(world, process, async () => {
      const reply = await room.http.answer({ type: "turn", player: this.#player });
      if (!("turn" in reply) || line.closed) return;
      world.counts.compared++;
      for (const difference of differences(line, reply.turn!, world.time.date()))
        world.findings.push(`${this.#id}: a socket and a seat over HTTP differ in ${difference}`);
    });
  }

  #witness({ line, room }: Link): void {
    const { world } = this.#network;
    const seat = this.#spectate ? undefined : line.seat;
    const picture = pictureOf(line.view, line.state.wait);
    const entries = room.shownAt;
    this.#seen.sightings.push({ entries, viewer: seat ?? "public", picture });
    for (const { body } of line.messages.splice(0)) {
      if ((body as ChatLine).text.startsWith("pair") && !PAIR.includes(seat!))
        world.findings.push(`${this.#id}: ${this.#player.id} overheard a private line`);
    }
  }

  async #linger({ line }: Link): Promise<void> {
    const { time } = this.#network.world;
    const plays = !this.#spectate && line.state.started;
    if (plays)
      transcriptOf(this.#network, this.#id, line.player).outcomes.push(
        outcomeIn(line.state.toJSON()),
      );
    if (plays && !this.#oneIn(3)) {
      await this.#ask("rematch");
      const until = time.now() + PATIENCE_MS;
      while (!line.closed && !line.state.rematch && time.now() < until) await this.#think();
    }
    if (line.state.rematch) this.#seen.rematches.add(line.state.rematch);
    this.#hangUp();
  }

  async #stepOut(): Promise<void> {
    const { time, random } = this.#network.world;
    this.#hangUp();
    await sleep(time, random.int(2) * random.int(AWAY_MS));
  }

  /** Undefined once there is nothing to come back to. */
  async #connected(): Promise<Link | undefined> {
    const { world } = this.#network;
    while (!this.#link || this.#link.line.closed) {
      const route = await reach(this.#network, this.#id);
      if (!route) return undefined;
      const page = this.#oneIn(3) ? "loading" : undefined;
      let isWanted = true;
      const line = await send(world, route.process, async () => {
        const joined = await route.room.join(this.#player, { spectate: this.#spectate, page });
        if (joined instanceof Line && !isWanted) route.room.hangUp(joined);
        return joined;
      });
      isWanted = false;
      if (line instanceof Line) await this.#greet({ ...route, line });
      else if (line && line.code !== "stalled" && line.code !== "matchMoved") return undefined;
    }
    return this.#link;
  }

  async #greet(link: Link): Promise<void> {
    const { line } = (this.#link = link);
    if (this.#network.world.sabotage === "aside") line.hear = () => {};
    const hello = (await this.#ask("hello"))?.value as Hello | undefined;
    for (const body of hello?.chat ?? []) line.messages.push({ type: "chat", body });
    if ((await this.#ask("listMoves"))?.refusal) this.#hangUp();
  }

  /** With no answer in time, it hangs up. */
  async #ask(type: string, body?: unknown): Promise<Reply | undefined> {
    const { process, line } = this.#link!;
    const reply = await send(this.#network.world, process, () => line.ask(type, body));
    if (!reply) this.#hangUp();
    return reply;
  }

  #hangUp(): void {
    const { process, room, line } = this.#link!;
    line.close("dropped");
    process.clock.after(0, () => room.hangUp(line));
  }

  #think(): Promise<void> {
    const { time, random } = this.#network.world;
    return sleep(time, 50 + random.int(400));
  }

  #oneIn(count: number): boolean {
    return this.#network.world.random.int(count) === 0;
  }
}
