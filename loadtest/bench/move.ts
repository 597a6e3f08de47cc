import { MOVES_A_MATCH, MOVES_IN_FLIGHT, openCubes, playCubes, SCRIPT } from "./cubes.ts";
import { bothRigs, inFlight, leaveAll, withRigs, type Rig } from "./rig.ts";
import { compare, interleave, type Bench, type Row } from "./rows.ts";
import { httpTable, playAt } from "./tables.ts";

type MatchCost = Record<"moveUs" | "openUs" | "bytes", number>;

/** Opens matches and plays them to the end, so the result and the ratings count in a move's cost. */
export async function playWholeMatches(
  rig: Rig,
  count: number,
  settings?: object,
  game?: string,
): Promise<MatchCost> {
  const before = await rig.ask("cpuUs");
  const matches = await openCubes(rig, count, settings, game);
  const openUs = ((await rig.ask("cpuUs")) - before) / count;
  // No collection is forced here. V8 would drop the compiled code of moves, as it never does by itself.
  const { cpuUs, bytes } = await rig.measure(() => playCubes(matches, 0, MOVES_A_MATCH));
  await leaveAll(matches);
  await rig.ask("retire");
  const moves = count * MOVES_A_MATCH;
  return { moveUs: cpuUs / moves, openUs, bytes: bytes / moves / 2 };
}

async function playOverHttp(rig: Rig, count: number): Promise<MatchCost> {
  const open = (): ReturnType<typeof httpTable> => httpTable(rig, "tictactoe", {});
  const tables = await inFlight(count, MOVES_IN_FLIGHT, open);
  const { us } = await playAt(rig, tables, SCRIPT);
  await rig.ask("retire");
  return { moveUs: us, openUs: NaN, bytes: NaN };
}

export const move: Bench = (settings) =>
  withRigs(bothRigs(settings), async ([ours, theirs]) => {
    const count = settings.short ? 4 : 400;
    const trials = [
      () => playWholeMatches(theirs, count),
      () => playWholeMatches(ours, count),
      () => playWholeMatches(ours, count, { private: true }),
      () => playWholeMatches(ours, count, {}, "tictactoe-json"),
      () => playOverHttp(ours, count / 4),
      () => playWholeMatches(theirs, count, {}, "tictactoe-synced"),
    ];
    const results = await interleave(trials, settings.laps, settings.short ? 0 : 2);
    const [bare, rated, friendly, schemaless, overHttp, synced] = results;
    const timeRow = (work: string, pair: MatchCost[][], baseline: string, target?: number): Row =>
      compare(pair, "moveUs", { work, unit: "µs", baseline, target });
    const bytesRow = (costs: MatchCost[], target?: number): Row => ({
      work: "… its bytes for each client, with the reply and frame headers",
      unit: "B",
      measured: costs.map(({ bytes }) => bytes),
      target,
    });
    return [
      timeRow(`A rated 4×4×4 move, ${MOVES_IN_FLIGHT} in flight`, [rated, bare], "bare", 1.3),
      bytesRow(rated, 30),
      timeRow("A private one, with undo", [friendly, bare], "bare", 1.3),
      bytesRow(friendly, 30),
      timeRow("A rated one without a schema", [schemaless, rated], "with one"),
      bytesRow(schemaless),
      timeRow(
        "The bare room's move, with only a shared write and sync added",
        [synced, bare],
        "bare",
      ),
      timeRow("A turn and a move over HTTP", [overHttp, rated], "by socket", 4),
      compare([rated, bare], "openUs", {
        work: "Opening a match for two new guests",
        unit: "µs",
        baseline: "bare",
        target: 1.5,
      }),
    ];
  });
