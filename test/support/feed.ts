import { mock } from "node:test";
import { MatchFrames } from "../../client/frames/match-frames.ts";

/** For a `describe`. Gives the feed of the real-time match that a client has entered last. */
export function useLatestFeed() {
  let connected;
  beforeEach(() => void (connected = mock.method(MatchFrames.prototype, "connected").mock));
  afterEach(() => connected.restore());
  return () => connected.calls.at(-1).arguments[0];
}
