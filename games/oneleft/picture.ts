/** `o` is a peg, and `.` an empty hole. The peg from the left of the middle row is in mid-jump. */
const ROWS = ["  ooo  ", "  o.o  ", "oo.oooo", "o.o.o.o", "ooo..oo", "  ooo  ", "  o.o  "];
const SPACING = 29;

const holes = ROWS.flatMap((row, y) =>
  row.split("").map((hole, x) => {
    const place = `cx="${160 + SPACING * (x - 3)}" cy="${100 + SPACING * (y - 3)}"`;
    if (hole === " ") return "";
    if (hole === ".")
      return `<circle ${place} r="8" fill="#2e1909" stroke="#c8945e" stroke-opacity=".5"/>`;
    return `<circle ${place} r="11" fill="#1a0c03" opacity=".45" transform="translate(1.5 2.5)"/><circle ${place} r="11" fill="url(#glass)"/>`;
  }),
);

export const picture = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 200">`,
  `<radialGradient id="wood" cx=".4" cy=".3" r=".8"><stop stop-color="#b07a48"/><stop offset="1" stop-color="#5f391c"/></radialGradient>`,
  `<radialGradient id="glass" cx=".35" cy=".3" r=".8"><stop stop-color="#e4fffa"/><stop offset=".3" stop-color="#3cc2b8"/><stop offset="1" stop-color="#06404e"/></radialGradient>`,
  `<rect width="320" height="200" fill="#17120e"/>`,
  `<circle cx="160" cy="100" r="136" fill="url(#wood)"/>`,
  `<circle cx="160" cy="100" r="121" fill="none" stroke="#1c0c02" stroke-opacity=".4" stroke-width="15"/>`,
  ...holes,
  `<circle cx="160" cy="100" r="10" fill="#fff3c4" fill-opacity=".3" stroke="#fff3c4" stroke-width="2"/>`,
  `<path d="M102 100Q131 54 160 100" fill="none" stroke="#fff3c4" stroke-width="2.5" stroke-linecap="round" stroke-dasharray="0 6"/>`,
  `<circle cx="133" cy="77" r="14" fill="url(#glass)" stroke="#fff3c4" stroke-width="1.5"/>`,
  `</svg>`,
].join("");
