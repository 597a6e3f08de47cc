// Which lines of a build have run on this thread, by V8's own counters.
import { Session, type Profiler } from "node:inspector/promises";
import { withAuthorsLines } from "../../server/loader/evaluate.ts";

/** What a build's own code holds, and what of it has not run. */
export interface Coverage {
  /** As `FILE:LINE`, in the order of the build. */
  missed: string[];
  /** The names and reasons that it spells out. */
  questions: string[];
  endings: string[];
}

const QUESTION = /\.ask(?:Each|First)?\([^"\n]*?, "([^"]+)"/g;
const ENDING = /\bwinners\b[^;]{0,300}?\breason: (?:[^,\n]*\? )?"([^"]+)"(?: : "([^"]+)")?/g;
/** Its condition runs even if its statement, on the same line, never does. */
const GUARDED = /^\s*(?:\} )?(?:if|else|for|while)\b.*;$/;
const NOT_THE_AUTHORS = /^build:|node_modules|tools[\\/]build[\\/]runtime|\0|rolldown/;

const session = new Session();
/** By build: its source, and 1 for each character that has run. V8 forgets what it has reported. */
const scripts = new Map<string, { source: string; ran: Uint8Array }>();

/** Call it before a build is loaded. */
export async function startCoverage(): Promise<void> {
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
}

export async function coverageOf(build: string): Promise<Coverage> {
  const { result } = await session.post("Profiler.takePreciseCoverage");
  for (const script of result) if (script.url === `build:${build}`) await note(build, script);
  const { source, ran } = scripts.get(build)!;
  const placeOf = (line: number, column: number): string | undefined => {
    const place = withAuthorsLines(`build:${build}:${line}:${column + 1}`);
    return NOT_THE_AUTHORS.test(place) ? undefined : place.replace(/:\d+$/, "");
  };
  const missed = new Set<string>();
  let [start, own] = [0, ""];
  // The first line is the loader's, so an index is also the line's number in the build.
  for (const [line, text] of source.split("\n").entries()) {
    const column = GUARDED.test(text) ? text.length - 2 : text.search(/\w/);
    const place = line > 0 && column >= 0 ? placeOf(line, column) : undefined;
    if (place) own += `${text}\n`;
    if (place && !ran[start + column]) missed.add(place);
    start += text.length + 1;
  }
  const named = (pattern: RegExp): string[] => [
    ...new Set([...own.matchAll(pattern)].flatMap((found) => found.slice(1).filter(Boolean))),
  ];
  return { missed: [...missed], questions: named(QUESTION), endings: named(ENDING) };
}

async function note(
  build: string,
  { scriptId, functions }: Profiler.ScriptCoverage,
): Promise<void> {
  if (!scripts.has(build)) {
    await session.post("Debugger.enable");
    const { scriptSource: source } = await session.post("Debugger.getScriptSource", { scriptId });
    await session.post("Debugger.disable");
    scripts.set(build, { source, ran: new Uint8Array(source.length) });
  }
  const { ran } = scripts.get(build)!;
  const now = new Uint8Array(ran.length);
  // A range overrides those that hold it.
  const ranges = functions.flatMap((each) => each.ranges);
  ranges.sort((a, b) => a.startOffset - b.startOffset || b.endOffset - a.endOffset);
  for (const { startOffset, endOffset, count } of ranges)
    now.fill(Math.min(count, 1), startOffset, endOffset);
  for (let at = 0; at < ran.length; at++) ran[at] |= now[at];
}
