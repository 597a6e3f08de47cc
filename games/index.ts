export { tictactoe } from "./tictactoe/game.ts";
export { oneleft } from "./oneleft/game.ts";
export { blackjack } from "./blackjack/game.ts";
export { nuggets } from "./nuggets/game.ts";
export { wolf } from "./wolf/game.ts";
