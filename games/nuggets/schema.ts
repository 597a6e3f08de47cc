import { schema, t } from "roomwright";

export const NuggetsShared = schema(
  {
    rows: t.uint16().default(0),
    cols: t.uint16().default(0),
    unclaimed: t.uint8().default(0),
    purses: t.array("uint8"),
  },
  "NuggetsShared",
);

export const NuggetsOwn = schema(
  { seen: t.array("string"), gold: t.array("uint16"), places: t.array("uint16") },
  "NuggetsOwn",
);
