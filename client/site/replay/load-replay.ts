import { parseReplayFile, type Replay } from "../../../rules/replay/file.ts";
import { fetchApi } from "../data/api.ts";

export async function loadReplay(id: string): Promise<Replay> {
  return parseReplayFile(await (await fetchApi(`matches/${id}/replay`)).text());
}
