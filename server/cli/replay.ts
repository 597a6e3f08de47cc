import { readFile, stat } from "node:fs/promises";
import { editionOf } from "../../rules/contract.ts";
import { printable } from "../../rules/text/printable.ts";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";
import { checkReplay, isUpgraded, UPGRADED } from "../../rules/replay/check.ts";
import { parseReplayFile, type Replay } from "../../rules/replay/file.ts";
import { BUILT_IN_GAMES, loadCatalog } from "../loader/catalog.ts";

const MAX_FILE_BYTES = 256 * 1024 * 1024;

export async function replay(file: string, flags: { game?: string[] }): Promise<void> {
  const match = await readReplay(file);
  const { game: name, version } = match.header;
  const current = (await loadCatalog([BUILT_IN_GAMES, ...(flags.game ?? [])])).get(name)?.game;
  if (!current) throw new Refusal(`${file}: the game "${name}" is not built in. Give --game FILE.`);
  const game = editionOf(current, version);
  if (!game)
    throw new Refusal(`${file}: this ${name} does not have version ${version} of its rules.`);

  const findings = checkReplay(game.rules, match);
  const lines = [
    `${game.title ?? name}, match ${match.id}: ${describeOutcome(match)}`,
    ...findings.map(({ passed, text }) => `  ${passed ? "ok    " : "FAILED"} ${text}`),
  ];
  const { build = game.build } = match.header;
  if (build !== game.build) {
    lines.push(`  It was played by build ${build} of the rules, and these are ${game.build}.`);
  }
  for (const line of lines) console.log(printable(line));
  if (findings.some(({ passed }) => !passed)) throw new Refusal(`${file} fails the check.`);
  if (isUpgraded(match)) throw new Refusal(`${file} is checked only in part. ${UPGRADED}`);
}

export async function readReplay(file: string): Promise<Replay> {
  return parseReplayFile(await readText(file), file);
}

async function readText(file: string): Promise<string> {
  try {
    if ((await stat(file)).size > MAX_FILE_BYTES) throw new Error("it is larger than 256 MB");
    return await readFile(file, "utf8");
  } catch (error) {
    throw new Refusal(`Cannot read ${file}: ${messageOf(error)}`);
  }
}

function describeOutcome({ result: { outcome } }: Replay): string {
  const { winners, reason } = outcome;
  if (winners.length === 0) return `no winner (${reason})`;
  return `won by ${winners.length > 1 ? "seats" : "seat"} ${winners.join(", ")} (${reason})`;
}
