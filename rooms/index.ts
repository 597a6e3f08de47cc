// The part of the package that defines games. It also runs in browsers.
import "../schema/numbers.ts";

export { schema, t } from "@colyseus/schema";
export { z } from "zod";
export * from "../rules/index.ts";
export { defineGame, type Game } from "../match/game.ts";
