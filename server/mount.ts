import type { Server } from "@colyseus/core";
import type { Game } from "../rooms/game.ts";

/** What a request brings to show who sends it. */
export interface Credentials {
  /** From `client.auth.token`, or an `Authorization: Bearer` header. */
  token: string | undefined;
  /** Without the cookies, if a page of another origin sent the request. */
  headers: Headers;
}

export interface MountSettings {
  /** An Express application or router. */
  app: { use(...parts: never[]): unknown };
  /** The Colyseus server that carries the rooms, beside any of its own. */
  server: Server;
  /** Where the site and its API go. Default: "/games". */
  path?: string;
  /** Game files, or games. The site can draw only built-in games and those from files. */
  games: (Game | string | URL)[];
  /** The folder of the SQLite store. Default: "data". */
  data?: string;
  fsync?: boolean;
  maps?: string;
  /** Takes the place of guest tokens. Undefined refuses the request. */
  identify?(credentials: Credentials): Identity | undefined | Promise<Identity | undefined>;
  /** Default: "info". */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
}

interface Identity {
  /** The same at each visit, and public: 1 to 128 letters, digits and `_ . : @ | -`. */
  id: string;
  name: string;
}

export interface MountedGames {
  /** Closes the store. Call it from the Colyseus server's `onShutdown`. */
  stop(): Promise<void>;
}

/** Adds games, their site and their API to an application, and takes up its stored matches. */
export async function mount(settings: MountSettings): Promise<MountedGames> {
  // Loaded only now, since every game file and its tests import this module too.
  return (await import("./mounting.ts")).mountGames(settings);
}
