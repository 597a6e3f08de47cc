// Where the bots of a local match search. The worker is named for the module of its game.
import "../shell/no-eval.ts";
import { gamesIn } from "../../../match/game.ts";
import { thinkFor } from "../../local/bots.ts";

import(/* @vite-ignore */ self.name).then(
  (listing: { default: object }) => thinkFor(...gamesIn(listing.default)),
  reportError,
);
