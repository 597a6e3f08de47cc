// Puts a check into each loop of a game's code, so that an endless one can be stopped from within.
// It runs in Node's module hooks, so this is plain JavaScript.
import { createRequire } from "node:module";

/** server/loader/runaway.ts defines it. */
const CHECK = "globalThis.roomwrightLoop?.();";
const LOOP = /^(?:While|DoWhile|For|ForIn|ForOf)Statement$/;

/** Every line keeps its number. Source that does not parse is left for the compiler to report. */
export function withLoopChecks(source, path) {
  const { parseAst } = createRequire(import.meta.url)("rolldown/parseAst");
  let program;
  try {
    program = parseAst(source, { lang: path.endsWith("x") ? "tsx" : "ts" });
  } catch {
    return source;
  }
  const insertions = [];
  JSON.stringify(program, (_key, node) => {
    if (LOOP.test(node?.type))
      insertions.push([node.body.start, `{${CHECK}`], [node.body.end, "}"]);
    return typeof node === "bigint" ? undefined : node;
  });
  insertions.sort(([a], [b]) => a - b);
  const parts = insertions.map(
    ([at, text], i) => source.slice(insertions[i - 1]?.[0] ?? 0, at) + text,
  );
  return parts.join("") + source.slice(insertions.at(-1)?.[0] ?? 0);
}
