export * from "../rooms/index.ts";
export type { Credentials, Hooks, OpenSettings } from "./application/hooks.ts";
export { mount, serve } from "./mount.ts";
export type {
  MountedGames,
  MountSettings,
  ServedGames,
  ServeSettings,
} from "./application/settings.ts";
