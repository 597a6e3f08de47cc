// The two ways to run games from an application's own code. Each loads the server only when it is
// called, since every game file and its tests import this module too. The comments keep webpack
// and Turbopack from following them into the server.
import type {
  MountedGames,
  MountSettings,
  ServedGames,
  ServeSettings,
} from "./application/settings.ts";

/** Adds games, their site and their API to an application, and takes up its stored matches. */
export async function mount(settings: MountSettings): Promise<MountedGames> {
  return (await import(/* webpackIgnore: true */ "./application/mounting.ts")).mountGames(settings);
}

/** Runs the server of `roomwright serve` in this process, which can hold one at a time. */
export async function serve(settings: ServeSettings): Promise<ServedGames> {
  return (await import(/* webpackIgnore: true */ "./application/serving.ts")).serveGames(settings);
}
