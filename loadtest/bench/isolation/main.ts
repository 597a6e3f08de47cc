// What one guest can do to the other matches of a server that has its default limits.
import { fork, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { figure } from "../../../tools/report/figures.ts";
import { siblingModule } from "../../../server/package.ts";
import { dataFolder, Rig, withRigs } from "../rig.ts";
import { Guest } from "./guest.ts";
import { SCENARIOS, type Scenario } from "./scenarios.ts";

const HOLD_MS = 100;

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { profile: { type: "boolean", default: false } },
});
const names = positionals.length > 0 ? positionals : Object.keys(SCENARIOS);
if (!names.every((name) => Object.hasOwn(SCENARIOS, name))) {
  console.error(`Choose from: ${Object.keys(SCENARIOS).join(", ")}.`);
  process.exit(2);
}

async function ask(bystander: ChildProcess, message: string): Promise<unknown> {
  bystander.send(message);
  return ((await once(bystander, "message")) as unknown[])[0];
}

/** On a new server, whose code is still cold and whose limits are all unspent. */
async function rowOf(scenario: Scenario, bystander: ChildProcess): Promise<string> {
  const { work, limitMs = HOLD_MS } = scenario;
  const data = dataFolder();
  const stored = (await scenario.store?.(data)) ?? [];
  const settings = { laps: 1, fsync: true, short: false, profile: values.profile };
  const server = { rateLimits: true, ...scenario.server };
  return withRigs([Rig.start("roomwright", settings, data, server)], async ([rig]) => {
    await ask(bystander, rig.url);
    const guest = await Guest.at(rig.url);
    await rig.ask("watchStalls");
    let note: Awaited<ReturnType<Scenario["run"]>> = undefined;
    await rig.measure(async () => (note = await scenario.run({ url: rig.url, guest, stored })));
    const watched = await rig.ask("stalls");
    const waitMs = (await ask(bystander, "stop")) as number;
    const met = Math.max(watched.stallMs, waitMs) <= limitMs;
    if (!met) process.exitCode = 1;
    const cells = [
      work,
      `${figure(Math.round(watched.stallMs))} ms`,
      `${figure(Math.round(waitMs))} ms`,
      `${Math.round(100 * watched.busy)}%`,
      note ?? scenario.note?.(watched) ?? "",
      `≤ ${figure(limitMs)} ms: ${met ? "met" : "**missed**"}`,
    ];
    return `| ${cells.join(" | ")} |`;
  });
}

const bystander = fork(new URL(siblingModule("./bystander", import.meta.url)));
bystander.once("exit", () => process.exit(1));
console.log(
  "| What the guest does | Longest stall | Bystander's longest wait | Thread in use | Also | Target |",
);
console.log("|---|---|---|---|---|---|");
for (const name of names) console.log(await rowOf(SCENARIOS[name], bystander));
// The guests' sockets would keep the process alive.
process.exit();
