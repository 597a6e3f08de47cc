import type { Server } from "@colyseus/core";
import type { Game } from "../../match/game.ts";
import type { Hooks, Open } from "./hooks.ts";
import type { SiteSettings } from "../http/site-settings.ts";
import type { Limits, SOCKET_LIMITS } from "../limits.ts";

interface CommonSettings extends Hooks {
  /** Game files, folders that `roomwright build` made, and games of "roomwright/games". */
  games: (Game | string | URL)[];
  /** The folder of the SQLite store. Default: "data". */
  data?: string;
  fsync?: boolean;
  maps?: string;
  /** The site's name, looks and front page, or false for the API alone. A string is its `folder`. */
  site?: SiteSettings | string | false;
  /** Default: "info". */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
}

export interface MountSettings extends CommonSettings {
  /** An Express application or router. */
  app: { use(...parts: never[]): unknown };
  /** The Colyseus server that carries the rooms, beside any of its own. */
  server: Server;
  /** Where the site and its API go. Default: "/games". */
  path?: string;
  /** Those on an address's requests hold only if they are given, and go by Express's `req.ip`. */
  limits?: Partial<Omit<Limits, (typeof SOCKET_LIMITS)[number]>>;
}

export interface MountedGames {
  open: Open;
  /** Closes the store. Call it from the Colyseus server's `onShutdown`. */
  stop(): Promise<void>;
}

/** Each means what the flag of `roomwright serve` with its name does. */
export interface ServeSettings extends Omit<CommonSettings, "data"> {
  /** The folder of the SQLite store, or false to keep nothing. Default: "data". */
  data?: string | false;
  /** Default: 2567. */
  port?: number;
  /** Default: "127.0.0.1". */
  host?: string;
  database?: string;
  redis?: string;
  publicAddress?: string;
  allowOrigin?: string[];
  trustProxy?: string[];
  adminPort?: number;
  adminHost?: string;
  adminPassword?: string;
  keepDays?: number;
  limits?: Partial<Limits>;
}

export interface ServedGames {
  /** The site's root on this machine, */
  url: string;
  /** and for other devices on the network, unless it listens on loopback alone. */
  networkUrl: string | undefined;
  port: number;
  open: Open;
  /** Lets go of all matches, which the next server on this store takes up. */
  stop(): Promise<void>;
}
