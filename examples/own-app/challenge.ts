import { serve } from "roomwright";
import * as hooks from "./hooks.ts";

const server = await serve({
  ...hooks,
  games: [new URL("./game.ts", import.meta.url)],
  port: Number(process.env.PORT ?? 2567),
});
const players = [
  { id: "user-1", name: "Player One" },
  { id: "user-2", name: "Player Two" },
];
const { id } = await server.open({ game: "duel", players });
console.log(`${server.url}/m/${id}`);
