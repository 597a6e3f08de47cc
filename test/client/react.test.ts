import assert from "node:assert/strict";
import { createElement } from "react";
import { renderToString } from "react-dom/server";
import { connect, newGuest } from "../../client/index.ts";
import { useMatch } from "../../client/react.ts";
import { race } from "../support/games.ts";
import { useServer } from "../support/rooms.ts";
import { sdkGuest } from "../support/sdk.ts";
import { until } from "../support/until.ts";

/** What a component that is rendered now gets. */
function rendered(match) {
  let snapshot: any;
  renderToString(createElement(() => void (snapshot = useMatch(match))));
  return snapshot;
}

describe("useMatch", () => {
  const server = useServer();

  it("gives a new snapshot for any change, in which the rest keeps its identity", async () => {
    assert.equal(rendered(undefined), undefined);
    const { token } = await newGuest(server.url);
    const match = await connect({ url: server.url, token }).create(race);
    const other = await (await sdkGuest(server.url, "Bob")).joinById(match.id);
    await until(() => match.canMove);
    const before = rendered(match);
    assert.equal(rendered(match), before);
    assert.deepEqual([before.canMove, before.moves.length, before.link], [true, 3, "online"]);

    await other.leave();
    await until(() => !match.seats[1].connected);
    const after = rendered(match);
    assert.deepEqual([before.seats[1].connected, after.seats[1].connected], [true, false]);
    assert.ok(after.view === before.view && after.moves === before.moves);

    await match.say("Hello?");
    match.leave();
    const { chat, link, canMove, moves } = rendered(match);
    assert.deepEqual([chat[0].text, link, canMove, moves], ["Hello?", "closed", false, []]);
  });
});
