import { PROTOCOL } from "../../../schema/protocol.ts";
import { OUTDATED } from "../../net/socket-link.ts";
import type { LiveMatch } from "../../net/live-match.ts";
import { codeOf } from "./api.ts";

/** Holds the protocol of the page that last reloaded itself in this tab. */
const KEY = "roomwright.reloaded";

/** A page that comes back as old as it was, as from a cache, stays and shows the error. */
function reloadOnce(): void {
  try {
    if (sessionStorage.getItem(KEY) === String(PROTOCOL)) return;
    sessionStorage.setItem(KEY, String(PROTOCOL));
  } catch {
    // With no storage, nothing would end a loop.
    return;
  }
  location.reload();
}

/** Fetches the site anew if the server, now or after a deploy, speaks another protocol. */
export async function keepingCurrent(joining: Promise<LiveMatch>): Promise<LiveMatch> {
  try {
    const match = await joining;
    match.onChange(() => match.link === "outdated" && reloadOnce());
    return match;
  } catch (error) {
    if (codeOf(error) === OUTDATED) reloadOnce();
    throw error;
  }
}
