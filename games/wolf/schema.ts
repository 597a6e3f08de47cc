import { schema, t } from "roomwright";

// Places are multiples of 1/64, so a float32 holds them exactly and a client can predict from them.
const Shot = schema(
  {
    x: t.float32().default(0),
    y: t.float32().default(0),
    angle: t.uint16().default(0),
    firedAt: t.int32().default(0),
    reach: t.uint16().default(0),
  },
  "WolfShot",
);

export const WolfPlayer = schema(
  {
    x: t.float32().default(0),
    y: t.float32().default(0),
    angle: t.uint16().default(0),
    color: t.uint8().default(0),
    health: t.uint8().default(0),
    kills: t.uint32().default(0),
    shot: t.ref(Shot),
  },
  "WolfPlayer",
);

export const WolfShared = schema(
  {
    tick: t.uint32().default(0),
    kills: t.uint32().default(0),
    players: t.map(WolfPlayer),
    enemies: t.array("uint16"),
    offsets: t.string().default(""),
  },
  "WolfShared",
);

export const WolfInput = schema(
  {
    forward: t.float32().default(0),
    strafe: t.float32().default(0),
    turn: t.int8().default(0),
    fire: t.boolean().default(false),
  },
  "WolfInput",
);
