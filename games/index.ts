export { tictactoe } from "./tictactoe.ts";

export { oneleft } from "./oneleft.ts";

export { blackjack } from "./blackjack.ts";

export { nuggets } from "./nuggets.ts";

export { wolf } from "./wolf.ts";
