// Writes a position into the author's project, as a scene and a test that starts from it.
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { isRealTime } from "../../rules/contract.ts";
import { notPlain } from "../../rules/data.ts";
import { entriesOf, type Step } from "../../rules/journal.ts";
import type { Machine } from "../../rules/machine.ts";
import { Refusal } from "../../rules/text/refusal.ts";
import type { Offering } from "../../server/loader/catalog.ts";
import { loadedOf } from "../../server/loader/evaluate.ts";
import { BUILT_IN_NAMES, builtInFile, shownPath } from "../../server/loader/game-file.ts";
import { scenesFileOf } from "../scenes/load.ts";
import { awaitedIn } from "../../rules/table.ts";
import type { Timeline } from "./timeline.ts";

const WIDTH = 100;
/** What the test file calls other things, and the words that can name no constant. */
const TAKEN =
  "assert test match game localMatch arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for function if implements import in instanceof interface let new null package private protected public return static super switch this throw true try typeof undefined var void while with yield".split(
    " ",
  );

/** Resolves to the files that it wrote. It replaces none. */
export async function saveTest(
  offering: Offering,
  timeline: Timeline,
  at: number,
  title: string,
): Promise<string[]> {
  const { game, build } = offering;
  const list = scenesFileOf(offering);
  if (list === undefined || BUILT_IN_NAMES.map(builtInFile).includes(build!.file!)) {
    throw new Refusal("A test is saved beside the file of --game, and this game has none.");
  }
  const words =
    title
      .normalize("NFD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  const name = words.map((word, i) => (i ? word[0].toUpperCase() + word.slice(1) : word)).join("");
  if (!/^[a-z]/.test(name) || TAKEN.includes(name)) {
    throw new Refusal(`"${title}" makes no name for a function. Try a few words: "last card".`);
  }
  const file = words.join("-") + extname(list);
  const scene = join(dirname(list), "scenes", file);
  const test = join(dirname(list), `${words.join("-")}.test${extname(list)}`);
  const listed = existsSync(list) ? readFileSync(list, "utf8") : "";
  const isExported = new RegExp(`export\\s+(const|(async\\s+)?function|\\{)\\s*${name}\\b`).test(
    listed,
  );
  const taken = isExported ? list : [scene, test].find((each) => existsSync(each));
  if (taken) throw new Refusal(`${shownPath(taken)} has that name already. Choose another.`);

  const exported = Object.entries(loadedOf(game)!.exported);
  const [key] = exported.findLast(([, each]) => (each as typeof game)?.name === game.name)!;
  const { fault, end } = await timeline.reach();
  const next = fault?.kind === "throws" && at === end ? timeline.steps[at] : undefined;
  const checks = await timeline.run(function* () {
    const machine = yield* timeline.machineAt(at);
    return next ? [...waitFor(next, machine), attemptOf(next)] : checksOf(machine);
  });
  const { build: _, ...header } = timeline.header;
  const entries = entriesOf([...timeline.lobby, ...timeline.steps.slice(0, at)]);

  mkdirSync(dirname(scene), { recursive: true });
  writeFileSync(
    scene,
    `import { localMatch } from "roomwright/testing";
import { ${key === "game" ? key : `${key} as game`} } from ${literal(`../${basename(build!.file!)}`)};

export const ${name} = () =>
  localMatch(game, {
    journal: {
      header: ${literal(header, 6)},
      entries: [
${entries.map((entry) => `        ${literal(entry, 8)},`).join("\n")}
      ],
    },
  });
`,
  );
  writeFileSync(
    test,
    `import assert from "node:assert/strict";
import { test } from "node:test";
import { ${name} } from "./scenes/${file}";

test(${literal(title)}, () => {
  const match = ${name}();
${checks.map((line) => `  ${line}`).join("\n")}
});
`,
  );
  appendFileSync(
    list,
    `${/[^\n]$/.test(listed) ? "\n" : ""}export { ${name} } from "./scenes/${file}";\n`,
  );
  return [test, scene, list].map(shownPath);
}

/** Lets the time pass until a step, but not the deadline, which would be a step of its own. */
function waitFor(step: Step, { rules, state }: Machine): string[] {
  if (isRealTime(rules) || step.type === "tick" || step.type === "timeout") return [];
  const ms = Math.min(step.at ?? 0, (state.wait?.dueAt ?? Infinity) - 1) - state.at;
  return ms > 0 ? [`match.advance(${ms});`] : [];
}

/** The step in which the rules throw, so that the test fails until they no longer do. */
function attemptOf(step: Step): string {
  const accepted = (call: string): string => `assert.equal(match.${call}, undefined);`;
  switch (step.type) {
    case "move":
      return accepted(`move(${step.seat}, ${literal(step.move, 2)})`);
    case "timeout":
      return accepted("expire()");
    case "leave":
      return accepted(`resign(${step.seat})`);
    case "undo":
      return accepted(`undo(${step.seat}, ${step.agree})`);
    case "join":
      return `assert.equal(typeof match.join(), "number");`;
    case "tick":
      return `assert.doesNotThrow(() => match.step(${literal(step.inputs, 2)}));`;
    default:
      throw new Refusal(`A test cannot make a ${step.type} entry. Save an earlier position.`);
  }
}

function checksOf(machine: Machine): string[] {
  const { outcome } = machine.state;
  const { shared } = machine.view("public")!;
  const awaited = awaitedIn(machine.state);
  return [
    outcome
      ? `assert.deepEqual(match.outcome?.winners, ${literal(outcome.winners)});`
      : `assert.deepEqual(match.awaited, ${literal(awaited)});`,
    ...(notPlain(shared, "")
      ? []
      : [`assert.deepEqual(match.view().shared, ${literal(shared, 2)});`]),
  ];
}

/** JSON data as a person would write it in code, from a line that is indented so far. */
function literal(given: unknown, indent?: number): string {
  const data: unknown = JSON.parse(JSON.stringify(given) ?? "null");
  if (typeof data !== "object" || data === null) return JSON.stringify(data);
  const keyOf = (key: string): string => {
    if (Array.isArray(data)) return "";
    if (key === "__proto__") return '["__proto__"]: ';
    return `${/^([a-z_$][\w$]*|0|[1-9]\d{0,8})$/i.test(key) ? key : JSON.stringify(key)}: `;
  };
  const parts = (inner?: number): string[] =>
    Object.entries(data).map(([key, value]) => keyOf(key) + literal(value, inner));
  const [open, close] = Array.isArray(data) ? "[]" : "{}";
  const flat = parts().join(", ");
  const line = Array.isArray(data) || !flat ? open + flat + close : `{ ${flat} }`;
  const isShallow = Array.isArray(data) && data.every((item) => typeof item !== "object");
  if (indent === undefined || isShallow || indent + line.length < WIDTH) return line;
  const lines = parts(indent + 2).map((part) => `${" ".repeat(indent + 2)}${part},\n`);
  return `${open}\n${lines.join("")}${" ".repeat(indent)}${close}`;
}
