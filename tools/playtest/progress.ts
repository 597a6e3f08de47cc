const BAR_WIDTH = 30;
const REDRAW_MS = 100;
/** Where the output is no terminal, a line is written this often. */
const LOG_MS = 10_000;

export interface Progress {
  show(done: number): void;
  clear(): void;
}

/** A progress bar on standard error, which leaves standard output to the results. */
export function progressOf(title: string, total: number): Progress {
  const { stderr } = process;
  const began = performance.now();
  let shownAt = began;
  const clear = (): void => void (stderr.isTTY && stderr.write("\r\x1b[K"));

  function draw(done: number, now: number): void {
    const filled = Math.floor((BAR_WIDTH * done) / total);
    const seconds = Math.ceil((((now - began) / done) * (total - done)) / 1000);
    const left =
      done === 0
        ? ""
        : `, ${seconds < 120 ? `${seconds} s` : `${Math.ceil(seconds / 60)} min`} left`;
    const line = `${title} ${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total}${left}`;
    clear();
    stderr.write(stderr.isTTY ? line.slice(0, (stderr.columns || Infinity) - 1) : `${line}\n`);
    shownAt = now;
  }

  if (stderr.isTTY) draw(0, began);
  return {
    show(done) {
      const now = performance.now();
      if (now - shownAt >= (stderr.isTTY ? REDRAW_MS : LOG_MS)) draw(done, now);
    },
    clear,
  };
}
