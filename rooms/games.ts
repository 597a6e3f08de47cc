// tictactoe

// oneleft

// blackjack

// nuggets

// wolf

export {};
