import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from "prom-client";
import type { Meter } from "../../rooms/services.ts";
import type { Service } from "../service.ts";

const SECONDS = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.5, 2, 10];

interface Metrics {
  registry: Registry;
  meter: Meter;
}

type Tally = (value: string, count?: number) => void;

export function createMetrics({ catalog, hooks, roomServices: services, store }: Service): Metrics {
  const games = [...catalog.keys()];
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });

  /** Counts in plain numbers, which reach the library only when they are asked for. */
  function tally(name: string, help: string, label: string, values: string[]): Tally {
    const counts = new Map(values.map((value) => [value, 0]));
    new Counter({
      name,
      help,
      labelNames: [label],
      registers,
      collect() {
        this.reset();
        for (const [value, count] of counts) this.inc({ [label]: value }, count);
      },
    });
    return (value, count = 1) => void counts.set(value, (counts.get(value) ?? 0) + count);
  }

  new Gauge({
    name: "roomwright_matches",
    help: "Matches that this process holds.",
    labelNames: ["game", "phase"],
    registers,
    collect() {
      for (const game of games) {
        for (const phase of ["lobby", "playing", "over"]) this.set({ game, phase }, 0);
      }
      for (const room of services.rooms.values())
        this.inc({
          game: room.driver.match.game.name,
          phase: room.driver.match.machine.state.phase,
        });
    },
  });
  new Gauge({
    name: "roomwright_players",
    help: "Sockets in this process's matches.",
    labelNames: ["game", "role"],
    registers,
    collect() {
      for (const game of games) {
        for (const role of ["seated", "spectator"]) this.set({ game, role }, 0);
      }
      for (const room of services.rooms.values()) {
        for (const { spectating } of room.driver.match.visitors) {
          this.inc({
            game: room.driver.match.game.name,
            role: spectating ? "spectator" : "seated",
          });
        }
      }
    },
  });
  /** While the store is away it keeps its last figure, and the other metrics are still served. */
  function stored(name: string, help: string, count: () => Promise<number>): void {
    new Gauge({
      name,
      help,
      registers,
      async collect() {
        if (services.outage() !== "store")
          await count().then(
            (value) => this.set(value),
            () => {},
          );
      },
    });
  }
  stored("roomwright_matches_asleep", "Sleeping matches in the store.", () => store.countAsleep());
  stored("roomwright_matches_set_aside", "Matches that no process could run.", () =>
    store.countSetAside(),
  );
  new Gauge({
    name: "roomwright_healthy",
    help: "1 while /healthz answers 200.",
    registers,
    collect() {
      this.set(Number(services.trouble() === undefined));
    },
  });
  new Counter({
    name: "roomwright_hook_calls_total",
    help: "Calls of the application's hooks. One that takes too long has failed.",
    labelNames: ["hook", "result"],
    registers,
    collect() {
      this.reset();
      for (const [hook, { ok, failed }] of hooks.counts) {
        this.inc({ hook, result: "ok" }, ok);
        this.inc({ hook, result: "failed" }, failed);
      }
    },
  });
  new Gauge({
    name: "roomwright_hooks_pending",
    help: "Calls of the application's hooks that have yet to succeed.",
    labelNames: ["hook"],
    registers,
    async collect() {
      for (const [hook, count] of Object.entries(await hooks.pending())) this.set({ hook }, count);
    },
  });
  const commits = new Histogram({
    name: "roomwright_commit_seconds",
    help: "From a room's write to its commit, with any retries.",
    buckets: SECONDS,
    registers,
  });
  const ticks = new Histogram({
    name: "roomwright_tick_seconds",
    help: "One tick of one real-time match.",
    labelNames: ["game"],
    buckets: SECONDS,
    registers,
  });
  const bytes = tally("roomwright_bytes_total", "Bytes of WebSocket messages.", "direction", [
    "sent",
    "received",
  ]);

  return {
    registry,
    meter: {
      moves: tally("roomwright_moves_total", "Accepted moves and applied inputs.", "game", games),
      refusal: tally("roomwright_refusals_total", "Refused requests.", "game", games),
      commit: (ms) => commits.observe(ms / 1000),
      tick: (game, ms) => ticks.observe({ game }, ms / 1000),
      sent: (count) => bytes("sent", count),
      received: (count) => bytes("received", count),
    },
  };
}
