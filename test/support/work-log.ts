/**
 * Call it in a `describe`: a clock that only `work` moves, and a record of the turn of the event
 * loop in which each piece of work was done.
 */
export function workLog() {
  let [now, turn] = [0, 0];
  let done: { name: string; turn: number }[] = [];
  let counter: NodeJS.Immediate;
  const count = () => void (turn++, (counter = setImmediate(count)));
  beforeEach(() => ((done = []), count()));
  afterEach(() => clearImmediate(counter));
  return {
    now: () => now,
    work(name: string, ms: number) {
      now += ms;
      done.push({ name, turn });
    },
    clear: () => void (done = []),
    names: () => done.map(({ name }) => name),
    /** The names of each turn that had work. */
    turns: () =>
      [...new Set(done.map(({ turn }) => turn))].map((each) =>
        done.flatMap(({ name, turn }) => (turn === each ? name : [])).join(" "),
      ),
  };
}
