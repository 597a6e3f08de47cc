import { encode } from "@colyseus/schema";

/** In front of a `number` that takes eight bytes. */
const FLOAT64 = 0xcb;

const rounding = encode.number;

/**
 * Colyseus sends a `t.number()` in four bytes wherever that is off by less than 0.0001, so 19.99
 * arrives as 19.98999977. Its decoder reads either width. A schema takes its encoders as it is
 * declared, so this runs as the module is loaded.
 */
encode.number = (bytes, value, cursor) => {
  if (value === (value | 0) || value === Math.fround(value) || Number.isNaN(value)) {
    return rounding(bytes, value, cursor);
  }
  bytes[cursor.offset++] = FLOAT64;
  encode.float64(bytes, value, cursor);
  return 9;
};
