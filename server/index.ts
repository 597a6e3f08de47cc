export * from "../rooms/index.ts";
export type { Credentials, Hooks, OpenSettings } from "./application/hooks.ts";
export { mount, type MountedGames, type MountSettings } from "./mount.ts";
export { serve, type ServedGames, type ServeSettings } from "./mount.ts";
