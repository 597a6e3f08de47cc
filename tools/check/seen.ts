// What the matches of a check have met, and the sentences for what they have not.
import { relative } from "node:path";
import { isRealTime } from "../../rules/contract.ts";
import type { Game } from "../../match/game.ts";
import type { Coverage } from "./coverage.ts";
import type { OwnField } from "./leaks.ts";

const MAX_RANGES_SHOWN = 20;

/** Plain data, so that each thread can hand in its own. */
export interface Seen {
  matches: number;
  steps: number;
  endings: Map<string, number>;
  questions: Set<string>;
  /** Those that a match has begun from. */
  scenes: Set<string>;
  /** The actions of the turns that were opened, and those of them that were taken. */
  actions: Set<string>;
  taken: Set<string>;
  /** Whether `scramble` has ever changed a world. */
  scrambled: boolean;
  /** Whether `predict` has ever changed a view. */
  predicted: boolean;
  undoOffered: boolean;
  readsSeatData: boolean;
  /** The first thing that the rules threw in a match that was only imagined. */
  imaginedFault?: string;
  /** The paths of `smooth` that have named a number. */
  smoothed: Set<string>;
  /** By path. */
  ownFields: Map<string, OwnField>;
}

export function nothingSeen(): Seen {
  return {
    matches: 0,
    steps: 0,
    endings: new Map(),
    questions: new Set(),
    scenes: new Set(),
    actions: new Set(),
    taken: new Set(),
    scrambled: false,
    predicted: false,
    undoOffered: false,
    readsSeatData: false,
    smoothed: new Set(),
    ownFields: new Map(),
  };
}

export function together(parts: Seen[]): Seen {
  const all = nothingSeen();
  for (const part of parts) {
    all.matches += part.matches;
    all.steps += part.steps;
    all.imaginedFault ??= part.imaginedFault;
    for (const key of ["scrambled", "predicted", "undoOffered", "readsSeatData"] as const)
      all[key] ||= part[key];
    for (const key of ["questions", "actions", "taken", "scenes", "smoothed"] as const)
      for (const each of part[key]) all[key].add(each);
    for (const [why, count] of part.endings)
      all.endings.set(why, (all.endings.get(why) ?? 0) + count);
    for (const [path, field] of part.ownFields) {
      const { first, varies, redrawn } = all.ownFields.get(path) ?? field;
      all.ownFields.set(path, {
        first,
        varies: varies || field.varies || first !== field.first,
        redrawn: redrawn || field.redrawn,
      });
    }
  }
  return all;
}

/** What a game that has passed was not checked for. */
export function* notesOn(
  { rules, smooth = [] }: Game,
  seen: Seen,
  hasData: boolean,
): Generator<string> {
  const tally = [...seen.endings].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
  yield `endings: ${tally.map(([why, count]) => `${why} ${count}`).join(", ")}`;
  if (seen.imaginedFault !== undefined) {
    yield "The rules throw in matches that were only imagined, by check or by the stock bot.";
    if (rules.scramble) yield "Does scramble() make worlds that no match could reach?";
    yield seen.imaginedFault.replace(/^/gm, "  ");
  }
  if (rules.own && !rules.scramble && rules.secrets !== false)
    yield "Leaks were not looked for: add scramble().";
  if (rules.scramble && !seen.scrambled)
    yield "Leaks were not looked for: scramble() never changed the world. Without secrets, write secrets: false.";
  if (!isRealTime(rules) && rules.undo && !seen.undoOffered)
    yield "Undo was never on offer. Mark the moves that show no secret as undoable, or write secrets: false.";
  if (seen.readsSeatData && !hasData)
    yield "The rules read seatData, and no seat had any. Give some with --seat-data.";
  if (isRealTime(rules) && typeof rules.predict === "function" && !seen.predicted)
    yield "predict() never changed a view. It must change the one that it is given, in place.";
  for (const given of smooth) {
    const path = typeof given === "string" ? given : given.path;
    if (!seen.smoothed.has(path)) yield `No seat's view had a number at "${path}" of smooth.`;
  }
  const unguarded = [...seen.ownFields].filter(([, { varies, redrawn }]) => varies && !redrawn);
  if (seen.scrambled && unguarded.length > 0) {
    const paths = unguarded.map(([path]) => path).join(", ");
    yield `scramble() never changed another seat's ${paths}. If that is a secret, its leaks go unseen.`;
  }
}

/** The questions, actions, endings and lines of one build that no thread has reached. */
export function* unreached(coverages: Coverage[], seen: Seen): Generator<string> {
  const [{ questions, endings, missed }] = coverages;
  const listed = (names: string[]): string => names.map((name) => `"${name}"`).join(", ");
  const unasked = questions.filter((name) => !seen.questions.has(name));
  if (unasked.length > 0) yield `never asked: ${listed(unasked)}`;
  const untaken = [...seen.actions].filter((name) => !seen.taken.has(name));
  if (untaken.length > 0) yield `never taken: ${listed(untaken.sort())}`;
  const unended = endings.filter((reason) => !seen.endings.has(reason));
  if (unended.length > 0) yield `never ended by: ${listed(unended)}`;

  const sets = coverages.map((coverage) => new Set(coverage.missed));
  const byFile = new Map<string, number[]>();
  for (const place of missed.filter((each) => sets.every((set) => set.has(each)))) {
    const [, file, line] = /^(.*):(\d+)$/s.exec(place)!;
    byFile.set(file, [...(byFile.get(file) ?? []), Number(line)]);
  }
  for (const [file, lines] of byFile) yield `never ran: ${relative(".", file)}:${rangesOf(lines)}`;
}

function rangesOf(lines: number[]): string {
  const ranges: [number, number][] = [];
  for (const line of lines.toSorted((a, b) => a - b)) {
    if (ranges.at(-1)?.[1] === line - 1) ranges.at(-1)![1] = line;
    else ranges.push([line, line]);
  }
  const words = ranges.map(([from, to]) => (from === to ? `${from}` : `${from}-${to}`));
  const more = words.splice(MAX_RANGES_SHOWN).length;
  return words.join(", ") + (more > 0 ? `, and ${more} more` : "");
}
