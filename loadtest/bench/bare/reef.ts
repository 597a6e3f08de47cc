import { Room, type Client } from "@colyseus/core";
import { schema, StateView, t, type MapSchema } from "@colyseus/schema";
import { seededRandom } from "../../../rules/fairness.ts";
import * as sim from "../arena/reef.ts";

const TICKS_PER_SECOND = 30;
const CELL = sim.SIGHT / 2;
const SIDE = Math.ceil(sim.SIZE / CELL);

const Spot = schema({ x: t.uint16(), y: t.uint16() }, "Spot");
const Score = schema({ seat: t.uint8(), score: t.uint16() }, "Score");
const Steering = schema({ dx: t.float32(), dy: t.float32(), fire: t.boolean() }, "Steering");
const State = schema(
  {
    tick: t.uint32().default(0),
    leaders: t.array(Score),
    scores: t.map(Score).view(),
    divers: t.map(Spot).view(),
    krill: t.map(Spot).view(),
    darts: t.map(Spot).view(),
  },
  "BareReef",
);

/** A thing of the simulation, and its place in the state. */
interface Twin {
  thing: sim.Thing;
  spot: InstanceType<typeof Spot>;
  map: MapSchema<InstanceType<typeof Spot>>;
  /** The tick at which it last existed. */
  tick: number;
}

interface Player {
  seat: number;
  score: InstanceType<typeof Score>;
  /** With the tick at which each was last in sight. */
  seen: Map<Twin, number>;
}

/** The arena as a practised developer writes it: a declared schema, a grid, a StateView each. */
export class ReefRoom extends Room<{ state: InstanceType<typeof State> }> {
  override maxClients = sim.DIVERS;
  override patchRate = 1000 / sim.PATCHES_PER_SECOND;

  readonly #random = seededRandom("reef");
  readonly #reef = sim.newReef(this.#random);
  readonly #twins = new Map<sim.Thing, Twin>();
  readonly #grid = Array.from({ length: SIDE * SIDE }, (): Twin[] => []);

  override onCreate(): void {
    this.state = new State();
    const streams = this.defineInput(Steering, { tickRate: TICKS_PER_SECOND });
    this.setFixedTimestep(() => {
      if (this.#reef.divers.length < sim.DIVERS) return;
      for (const { sessionId, userData } of this.clients) {
        for (const input of streams.get(sessionId)) {
          sim.steer(this.#reef, (userData as Player).seat, input as sim.Steering);
        }
      }
      sim.advance(this.#reef, this.#random);
      if (this.#reef.tick % (TICKS_PER_SECOND / sim.PATCHES_PER_SECOND) === 0) this.#show();
    }, TICKS_PER_SECOND);
  }

  override onJoin(client: Client): void {
    const seat = this.#reef.divers.length;
    sim.addDiver(this.#reef, seat, this.#random);
    const score = new Score({ seat, score: 0 });
    this.state.scores.set(String(seat), score);
    client.userData = { seat, score, seen: new Map() } satisfies Player;
    client.view = new StateView();
    client.view.add(score);
  }

  /** Patches follow the ticks and not their own timer, so that both servers send as many. */
  override broadcastPatch(): boolean {
    return false;
  }

  #show(): void {
    const { state } = this;
    const { tick, divers, krill, darts } = this.#reef;
    state.tick = tick;
    sim.leadersOf(this.#reef).forEach((leader, place) => {
      if (place < state.leaders.length) Object.assign(state.leaders[place], leader);
      else state.leaders.push(new Score(leader));
    });
    for (const cell of this.#grid) cell.length = 0;
    this.#place(divers, state.divers);
    this.#place(krill, state.krill);
    this.#place(darts, state.darts);
    for (const twin of this.#twins.values()) {
      if (twin.tick === tick) continue;
      twin.map.delete(String(twin.thing.id));
      this.#twins.delete(twin.thing);
    }
    for (const client of this.clients) this.#look(client.userData as Player, client.view!);
    super.broadcastPatch();
  }

  #place(things: sim.Thing[], map: Twin["map"]): void {
    for (const thing of things) {
      let twin = this.#twins.get(thing);
      if (!twin) {
        this.#twins.set(thing, (twin = { thing, spot: new Spot(), map, tick: 0 }));
        map.set(String(thing.id), twin.spot);
      }
      twin.spot.x = thing.x;
      twin.spot.y = thing.y;
      twin.tick = this.#reef.tick;
      this.#grid[cellOf(thing.y) * SIDE + cellOf(thing.x)].push(twin);
    }
  }

  #look({ seat, score, seen }: Player, view: StateView): void {
    const { tick, divers } = this.#reef;
    const eye = divers[seat];
    score.score = eye.score;
    for (let row = cellOf(eye.y - sim.SIGHT); row <= cellOf(eye.y + sim.SIGHT); row++) {
      for (let column = cellOf(eye.x - sim.SIGHT); column <= cellOf(eye.x + sim.SIGHT); column++) {
        for (const twin of this.#grid[row * SIDE + column]) {
          if (!sim.sees(eye, twin.thing)) continue;
          if (!seen.has(twin)) view.add(twin.spot);
          seen.set(twin, tick);
        }
      }
    }
    seen.forEach((last, twin) => {
      if (last === tick) return;
      seen.delete(twin);
      if (twin.tick === tick) view.remove(twin.spot);
    });
  }
}

function cellOf(at: number): number {
  return Math.max(0, Math.min(SIDE - 1, Math.floor(at / CELL)));
}
