export { tictactoe } from "./tictactoe.ts";

export { oneleft } from "./oneleft.ts";

// blackjack

// nuggets

// wolf

export {};
