import { adviceFor, findProgram } from "../../loadtest/faults/programs.ts";

export { findProgram };

/** Call it first in a `describe`: without these programs the suite is skipped, or fails in CI. */
export function needs(...names: string[]) {
  before(function () {
    const missing = names.find((name) => !findProgram(name));
    if (!missing) return;
    const advice = adviceFor(missing);
    if (process.env.CI) throw new Error(advice);
    console.log(`      skipped, since ${advice}`);
    this.skip();
  });
}
