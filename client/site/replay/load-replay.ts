import { parseReplayFile, type Replay } from "../../../rules/replay/file.ts";
import { fetchApi } from "../data/api.ts";
import { readersToken } from "../identity/identity.ts";

export async function fetchReplay(id: string): Promise<Response> {
  return fetchApi(`matches/${id}/replay`, { token: await readersToken() });
}

export async function loadReplay(id: string): Promise<Replay> {
  return parseReplayFile(await (await fetchReplay(id)).text());
}
