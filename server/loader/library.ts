// Finds the code of any match: that of this process's own builds, or of one that the store keeps.
import type { Later } from "../../match/rebuild.ts";
import type { Guard } from "../../match/services.ts";
import { inSteps } from "../../rooms/in-steps.ts";
import type { OpenMatch } from "../../match/stored.ts";
import { editionOf, versionOf } from "../../rules/contract.ts";
import type { Entry } from "../../rules/journal.ts";
import { buildsNamedIn } from "../../rules/upgrade.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import type { Game } from "../../match/game.ts";
import type { BuildToKeep } from "../../store/builds.ts";
import type { Store } from "../../store/store.ts";
import type { Build } from "./build.ts";
import type { Catalog } from "./catalog.ts";
import { evaluate, loadedOf, type Loaded } from "./evaluate.ts";
import { agrees, proofOf, type Proof } from "./proof.ts";

/** So many of the oldest builds are tried for a match that names none, and then the present one. */
const CANDIDATES = 3;
/** So many such matches are remembered as fitting no build, so that asking again costs nothing. */
const MAX_UNFIT = 1000;

/** A match's rules are not to be had. Its message goes on from "since". */
export class NoBuild extends Error {}

/** What says which code a match needs. */
interface MatchName {
  id: string;
  game: string;
  version: number;
  build?: string;
}

export interface Library {
  /** A game of any build. It stays loaded for as long as it is held. Throws if there is none. */
  load(build: string, name: string): Promise<Game>;
  /** The game that a match began with. `open` is the match, if it has just been claimed. */
  gameOf(match: MatchName, open?: OpenMatch): Promise<Game>;
  /** The games of the builds that a journal has moved onto. */
  namedIn(name: string, entries: Iterable<Entry>, snapshot?: string): Promise<Game[]>;
  /** The same, and those that a match which began with `first` has yet to move onto. */
  laterThan(first: Game, match: OpenMatch): Promise<Later>;
  /** The module that draws a match, if there is any, and the build that it was made with. */
  moduleOf(match: MatchName): Promise<{ module?: string; build?: string }>;
  /** Every match is played by the present rules, whatever its journal says. */
  readonly development: boolean;
  /** A file that a browser asks for. */
  file(name: string): Promise<Uint8Array | undefined>;
  /** Keeps this process's builds from being pruned for another day. */
  touch(): Promise<void>;
}

interface LibraryParts {
  catalog: Catalog;
  store: Store;
  /** False if the store ends with the process, and so can meet no other builds than its own. */
  lasting: boolean;
  /** Every match is played by the present rules. */
  development: boolean;
  guard(): Guard;
}

function editionsOf(game: Game): Game[] {
  return [game, ...(game.earlier ?? [])];
}

function toKeep(build: Build, games: Game[]): BuildToKeep {
  const editions = games
    .flatMap(editionsOf)
    .map(({ name, rules }) => `${name} ${versionOf(rules)}`);
  return { ...build, editions, upgrades: games.some(({ rules }) => "upgrade" in rules) };
}

function numberAll(games: Game[], buildNumber: number): void {
  for (const game of games.flatMap(editionsOf)) game.buildNumber = buildNumber;
}

/** Has the store keep the builds of the catalog, and gives their games the store's numbers. */
export async function openLibrary(parts: LibraryParts): Promise<Library> {
  const { catalog, store, development } = parts;
  const offerings = [...catalog.values()];
  const own = new Map<Build, Game[]>();
  for (const { build, game } of offerings) {
    if (loadedOf(game)) own.set(build!, [...(own.get(build!) ?? []), game]);
  }
  for (const [build, games] of own) {
    numberAll(games, parts.lasting ? await store.builds.keep(toKeep(build, games), Date.now()) : 1);
  }

  const stored = new Map<string, Promise<Loaded> | WeakRef<Loaded>>();
  const unfit = new Set<string>();
  const bindings = new Map<string, Promise<string>>();

  async function read(id: string): Promise<Loaded> {
    const kept = await store.builds.find(id);
    if (!kept) throw new NoBuild(`the store does not have its build, ${id}`);
    const part = { id, interface: kept.interface, ...(await store.builds.serverPart(id)) };
    const loaded = await evaluate(part).catch((cause: unknown) => {
      throw new NoBuild(`its build ${id} does not load: ${messageOf(cause)}`, { cause });
    });
    numberAll(loaded.games, kept.number);
    return loaded;
  }

  function storedBuild(id: string): Promise<Loaded> | Loaded {
    const known = stored.get(id);
    const found = known instanceof WeakRef ? known.deref() : known;
    if (found) return found;
    for (const [other, held] of stored) {
      if (held instanceof WeakRef && !held.deref()) stored.delete(other);
    }
    const reading = read(id);
    stored.set(id, reading);
    reading.then(
      (loaded) => stored.set(id, new WeakRef(loaded)),
      () => stored.delete(id),
    );
    return reading;
  }

  async function load(build: string, name: string): Promise<Game> {
    const present = catalog.get(name)?.game;
    if (present?.build === build) return present;
    const game = (await storedBuild(build)).games.find((each) => each.name === name);
    if (game) return game;
    throw new NoBuild(`its build ${build} has no game ${name}`);
  }

  async function fits(build: string, match: MatchName, proof: Proof): Promise<boolean> {
    const game = editionOf(await load(build, match.game), match.version);
    return (
      game !== undefined && inSteps(parts.guard(), { owner: "recovery" }, () => agrees(game, proof))
    );
  }

  /** Releases before 2.0 stored a version. The oldest build that has it, and plays it alike, is it. */
  async function bind(match: MatchName, present: Game, open?: OpenMatch): Promise<string> {
    const { id, game, version } = match;
    const candidates = new Set(await store.builds.having(`${game} ${version}`, CANDIDATES));
    if (editionOf(present, version)) candidates.add(present.build!);
    if (candidates.size === 0) throw new NoBuild(`no build has version ${version} of ${game}`);
    const proof = unfit.has(id) ? undefined : await proofOf(store, id, open);
    for (const build of candidates) {
      if (!proof || !(await fits(build, match, proof))) continue;
      await store.builds.bind(id, build);
      return (await store.builds.of(id)) ?? build;
    }
    if (proof && unfit.add(id).size > MAX_UNFIT) unfit.clear();
    throw new NoBuild(`no build with version ${version} of ${game} plays it as it was stored`);
  }

  /** Undefined if it is simply played by the present game. */
  async function buildOf(match: MatchName, open?: OpenMatch): Promise<string | undefined> {
    const present = catalog.get(match.game)?.game;
    if (!present) throw new NoBuild(`this server does not have the game ${match.game}`);
    if (development) return undefined;
    if (match.build !== undefined || present.build === undefined) return match.build;
    const bound = await store.builds.of(match.id);
    if (bound !== undefined || open) return bound ?? bind(match, present, open);
    if (!bindings.has(match.id)) {
      bindings.set(
        match.id,
        bind(match, present).finally(() => bindings.delete(match.id)),
      );
    }
    return bindings.get(match.id);
  }

  function namedIn(name: string, entries: Iterable<Entry>, snapshot?: string): Promise<Game[]> {
    return Promise.all(buildsNamedIn(entries, snapshot).map((build) => load(build, name)));
  }

  return {
    load,
    development,
    namedIn,
    async laterThan(first, { entries, snapshot, result }) {
      const { name } = first;
      const named = await namedIn(name, entries, snapshot?.state);
      const reached = Math.max(
        ...[first, ...named].map(({ buildNumber = Infinity }) => buildNumber),
      );
      const newest = catalog.get(name)?.game.buildNumber ?? 0;
      const ids =
        result || reached >= newest ? [] : await store.builds.upgrading(name, reached, newest);
      const loads = ids.map((build) =>
        load(build, name).catch((error: unknown) => {
          if (error instanceof NoBuild) return [];
          throw error;
        }),
      );
      const games = (await Promise.all(loads)).flat();
      return { named, newest, offered: games.filter(({ rules }) => rules.upgrade) };
    },
    async gameOf(match, open) {
      const build = await buildOf(match, open);
      return build === undefined ? catalog.get(match.game)!.game : load(build, match.game);
    },
    async moduleOf(match) {
      const present = catalog.get(match.game);
      const first = await buildOf(match);
      const build = first && ((await store.builds.upgradeOf(match.id)) ?? first);
      if (!build || build === present!.game.build) return { module: present!.info.module, build };
      return { module: (await store.builds.find(build))?.view ?? undefined, build };
    },
    async file(name) {
      const files = offerings.map(({ build }) => build?.browser?.files.get(name));
      return files.find(Boolean) ?? store.builds.file(name);
    },
    async touch() {
      for (const build of own.keys()) await store.builds.touch(build, Date.now());
    },
  };
}
