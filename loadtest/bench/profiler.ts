import { Session } from "node:inspector/promises";

const INTERVAL_US = 250;
const LINES = 25;

/** Samples the main thread while it is measured, and tells where its time went. */
export interface Profiler {
  start(): Promise<unknown>;
  stop(): Promise<void>;
  print(title: string): void;
}

export function createProfiler(): Profiler {
  const session = new Session();
  session.connect();
  const byPlace = new Map<string, number>();
  const byFunction = new Map<string, number>();
  return {
    async start() {
      await session.post("Profiler.enable");
      await session.post("Profiler.setSamplingInterval", { interval: INTERVAL_US });
      return session.post("Profiler.start");
    },
    async stop() {
      const { nodes } = (await session.post("Profiler.stop")).profile;
      const callerPlaces = new Map<number, string>();
      for (const { id, callFrame, hitCount = 0, children = [] } of nodes) {
        const { url, functionName } = callFrame;
        // Native functions have no file, and count for whoever called them.
        const place = url ? placeOf(url) : (callerPlaces.get(id) ?? functionName);
        if (functionName !== "(root)") for (const child of children) callerPlaces.set(child, place);
        if (functionName === "(idle)" || place === "node:inspector") continue;
        const name = `${functionName || "(anonymous)"} ${url.split("/").at(-1)}`;
        byPlace.set(place, (byPlace.get(place) ?? 0) + hitCount);
        byFunction.set(name, (byFunction.get(name) ?? 0) + hitCount);
      }
    },
    print(title) {
      if (byPlace.size === 0) return;
      console.error(
        `\n${title}, by place:\n${shares(byPlace)}\nby function:\n${shares(byFunction)}`,
      );
    },
  };
}

/** A package, a part of Node, or a folder of the project. */
function placeOf(url: string): string {
  const name = /node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1];
  if (name) return name;
  if (/^node:(net|internal\/stream)/.test(url)) return "sockets";
  if (url.startsWith("node:")) return url.startsWith("node:inspector") ? "node:inspector" : "Node";
  return (
    /\/dist\/(rooms\/wire\/|\w+\/)/.exec(url)?.[1] ?? (url.startsWith("build:") ? "the game" : url)
  );
}

function shares(hits: Map<string, number>): string {
  const total = [...hits.values()].reduce((sum, count) => sum + count, 0);
  const top = [...hits].sort((a, b) => b[1] - a[1]).slice(0, LINES);
  return top
    .map(([name, n]) => `${((100 * n) / total).toFixed(1).padStart(6)}%  ${name}`)
    .join("\n");
}
