// Hands a game to a worker thread, which has neither the store nor the compiler.
import { editionOf, versionOf } from "../../rules/contract.ts";
import type { Game } from "../../match/game.ts";
import type { ServerPart } from "./build.ts";
import { evaluate, loadedOf, type Loaded } from "./evaluate.ts";

/** So many builds stay loaded in a thread: those that it used last. */
const KEPT = 8;

export interface SharedGame {
  build: string;
  /** The server part as JSON, in memory that threads share, so that a job copies no code. */
  bytes: Uint8Array;
  name: string;
  version: number;
}

const packed = new WeakMap<Loaded, Uint8Array>();

/** Undefined for a game that no build holds. */
export function shareGame(game: Game): SharedGame | undefined {
  const loaded = loadedOf(game);
  if (!loaded) return undefined;
  if (!packed.has(loaded)) {
    const json = Buffer.from(JSON.stringify(loaded.part));
    const bytes = new Uint8Array(new SharedArrayBuffer(json.length));
    bytes.set(json);
    packed.set(loaded, bytes);
  }
  const { name, rules } = game;
  return { build: loaded.part.id, bytes: packed.get(loaded)!, name, version: versionOf(rules) };
}

const kept = new Map<string, Promise<Loaded>>();

export async function takeGame({ build, bytes, name, version }: SharedGame): Promise<Game> {
  const loading =
    kept.get(build) ?? evaluate(JSON.parse(Buffer.from(bytes).toString()) as ServerPart);
  kept.delete(build);
  kept.set(build, loading);
  if (kept.size > KEPT) kept.delete(kept.keys().next().value!);
  const game = (await loading).games.find((each) => each.name === name)!;
  return editionOf(game, version)!;
}
