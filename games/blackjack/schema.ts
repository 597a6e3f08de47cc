import { schema, t } from "roomwright";

const Hand = schema(
  {
    cards: t.array("uint8"),
    score: t.uint8().default(0),
    bet: t.uint32().default(0),
    done: t.boolean().default(false),
    result: t.string().default(""),
  },
  "BlackjackHand",
);

const Player = schema(
  {
    hands: t.array(Hand),
    chips: t.float64().default(0),
    wins: t.uint16().default(0),
    insurance: t.float64().default(0),
    gain: t.float64().default(0),
    firstRound: t.uint16().default(0),
    left: t.boolean().default(false),
  },
  "BlackjackPlayer",
);

const Dealer = schema(
  {
    cards: t.array("uint8"),
    score: t.uint8().default(0),
    hole: t.boolean().default(false),
  },
  "BlackjackDealer",
);

/** The shoe and the hole card have no field here, so they cannot travel. */
export const BlackjackShared = schema(
  {
    rules: t.string().default(""),
    rounds: t.uint16().default(0),
    round: t.uint16().default(0),
    stage: t.string().default(""),
    shoe: t.uint16().default(0),
    cardsLeft: t.uint16().default(0),
    dealer: t.ref(Dealer),
    players: t.array(Player),
  },
  "BlackjackShared",
);

export const BlackjackOwn = schema({ bet: t.uint32().default(0) }, "BlackjackOwn");
