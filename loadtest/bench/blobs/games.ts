import { defineGame, schema, t } from "roomwright";
import { blobs } from "../../../examples/blobs/game.ts";

const Blob = schema({ id: t.uint16(), x: t.float32(), y: t.float32(), mass: t.uint16() }, "Blob");
const Pellet = schema({ x: t.uint16(), y: t.uint16() }, "Pellet");
const Kit = schema({ fins: t.uint8(), eyes: t.uint8(), belly: t.uint8(), best: t.uint16() }, "Kit");

const declared = defineGame({
  name: "blobs-declared",
  rules: blobs.rules,
  schema: {
    shared: schema({ masses: t.map("uint16") }, "Pond"),
    own: schema(
      { blobs: t.map(Blob), pellets: t.map(Pellet), kit: t.ref(Kit).optional() },
      "Sight",
    ),
    input: schema({ dx: t.float32(), dy: t.float32() }, "Swim"),
  },
});

/** The example as it is, and with a declared schema. */
export const BLOB_GAMES = [blobs, declared];
