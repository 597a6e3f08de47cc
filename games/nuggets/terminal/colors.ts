import { gridOf } from "../rules/grid.ts";
import { allInSight } from "../rules/sight.ts";

// Select Graphic Rendition codes, from the eight colours that every terminal theme makes legible.
const YOU = "1;7";
const GOLD = "1;33";
const PLAYERS = ["1;36", "1;35", "1;32", "1;31", "1;34"];
const REMEMBERED = "2";

/** The rows of a `DISPLAY` with gold and players in colour, and what is out of sight dimmed. */
export function colored(lines: readonly string[], cols: number): string[] {
  const inSight = sightOf(lines, cols);
  return lines.map((line, row) => {
    let [text, last] = ["", ""];
    for (let column = 0; column < line.trimEnd().length; column++) {
      const style = styleOf(line[column], inSight?.[row * cols + column] !== 0);
      text += style === last ? line[column] : `\x1b[0;${style || 0}m${line[column]}`;
      last = style;
    }
    return last ? `${text}\x1b[0m` : text;
  });
}

function styleOf(character: string, inSight: boolean): string {
  if (character === "@") return YOU;
  if (character === "*") return GOLD;
  if (/[A-Z]/.test(character)) return PLAYERS[character.charCodeAt(0) % PLAYERS.length];
  return inSight ? "" : REMEMBERED;
}

/**
 * Undefined for a spectator. The protocol does not say what is in sight, so this works it out from
 * the picture, where unknown ground looks like rock and everyone seems to stand in a room.
 */
function sightOf(lines: readonly string[], cols: number): Uint8Array | undefined {
  const picture = lines.map((line) => line.padEnd(cols)).join("");
  const eye = picture.indexOf("@");
  if (eye < 0) return undefined;
  return allInSight(gridOf(lines.length, cols, picture.replace(/[*A-Z]/g, ".")), eye);
}
