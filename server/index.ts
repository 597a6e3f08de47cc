export * from "../rooms/index.ts";
export { mount, type Credentials, type MountedGames, type MountSettings } from "./mount.ts";
