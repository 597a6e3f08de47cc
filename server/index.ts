export * from "../rooms/index.ts";
