import type { WriteStream } from "node:tty";

// The alternate screen, the cursor and line wrapping.
const ENTER = "\x1b[?1049h\x1b[?25l\x1b[?7l";
const LEAVE = "\x1b[?7h\x1b[?25h\x1b[?1049l";
const CLEAR = "\x1b[2J";

/** Takes over the terminal until `restore`, which also runs on any exit of the process. */
export class Screen {
  readonly #out: WriteStream = process.stdout;
  #drawn: string[] = [];

  constructor() {
    process.once("exit", this.restore);
    process.stdin.setRawMode(true);
    this.#out.write(ENTER + CLEAR);
  }

  get rows(): number {
    return this.#out.rows;
  }

  get columns(): number {
    return this.#out.columns;
  }

  /** False for a plain terminal, and under `NO_COLOR`. */
  get hasColors(): boolean {
    return this.#out.hasColors();
  }

  /** Writes the lines that differ from those on screen. None may move the cursor. */
  draw(lines: readonly string[]): void {
    const shown = lines.slice(0, this.rows).map((line) => line.trimEnd());
    let changes = "";
    for (let row = 0; row < Math.max(shown.length, this.#drawn.length); row++) {
      if (shown[row] !== this.#drawn[row])
        changes += `\x1b[${row + 1};1H\x1b[2K${shown[row] ?? ""}`;
    }
    this.#drawn = shown;
    if (changes) this.#out.write(changes);
  }

  /** After a resize, nothing on screen can be trusted. */
  clear(): void {
    this.#drawn = [];
    this.#out.write(CLEAR);
  }

  readonly restore = (): void => {
    process.off("exit", this.restore);
    process.stdin.setRawMode(false);
    this.#out.write(LEAVE);
  };
}
