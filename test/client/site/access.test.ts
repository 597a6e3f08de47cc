import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { PROTOCOL } from "../../../schema/protocol.ts";
import { buildSite } from "../../support/browser.ts";
import { httpAs } from "../../support/http.ts";
import { sdkAs } from "../../support/sdk.ts";
import { testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";
import { until } from "../../support/until.ts";
import { button, cubeMatch, drawn, sees, useSite } from "./site.ts";

describe("who a browser is, and what it may see", function () {
  this.timeout(180_000);
  const own = { data: tempFolder(), hooks: { seatData: () => ({ deck: ["secret"] }) } };
  const site = useSite(own);
  async function restart(settings: object) {
    const { port } = site.server;
    await site.server.stop();
    site.server = await testServer({ site: await buildSite(), port, ...settings });
  }
  const isCalled = (page, name: string) => page.locator(".masthead").getByText(name).waitFor();

  it("plays as before once the right store is back", async () => {
    const page = await site.newPage(await site.guest("Ann"));
    await restart({});
    await page.goto("/");
    await page.click("[data-game=oneleft] >> text=Invite friends");
    await sees(page, "This server no longer knows Ann");
    await sees(page, "Free seat");
    await page.goto("about:blank");
    await restart(own);
    await page.goto("/");
    await sees(page, "You play as Ann again.");
    await isCalled(page, "Ann");
  });

  it("is not locked out by a revocation whose reply is lost", async () => {
    const guest = await site.guest("Bob");
    const page = await site.newPage(guest);
    await page.goto(`/p/${guest.id}`);
    await page.route("**/me/revoke", (route) => route.fetch().then(() => route.abort()), {
      times: 1,
    });
    await button(page, "Play on another device").click();
    await button(page, "Sign out other devices").click();
    await button(page, "Yes, sign them out").click();
    await sees(page, "The server does not answer");
    assert.equal((await httpAs(site.server.url, guest.token).call("GET", "/me")).status, 401);
    await page.goto("/");
    await page.click("[data-game=oneleft] >> text=Invite friends");
    await sees(page, "Free seat");
    await isCalled(page, "Bob");
  });

  it("shows a replay with seat data to its players, and to others the result", async () => {
    const guests = [await site.guest("Cat"), await site.guest("Dan")];
    const { id } = await cubeMatch(guests, 7);
    const [player, stranger] = [await site.newPage(guests[1]), await site.newPage()];
    await stranger.route(
      "**/replay",
      (route) => route.fulfill({ status: 403, body: "A proxy's" }),
      {
        times: 1,
      },
    );
    await stranger.goto(`/m/${id}`);
    await sees(stranger, "Something in its place said 403");
    await button(stranger, "Try again").click();
    await sees(stranger, "Cat wins");
    await sees(stranger, "only they can open it");
    await player.goto(`/m/${id}?t=1`);
    const [download] = await Promise.all([
      player.waitForEvent("download"),
      player.click("text=Download"),
    ]);
    assert.match(readFileSync(await download.path(), "utf8"), /"deck":\["secret"\]/);
  });

  it("is told at the table that it was signed out", async () => {
    const guests = [await site.guest("Fay"), await site.guest("Gus")];
    const { id } = await cubeMatch(guests, 1);
    const page = await site.newPage(guests[0]);
    await page.goto(`/m/${id}`);
    await drawn(page);
    await httpAs(site.server.url, guests[0].token).call("POST", "/me/revoke");
    await sees(page, "You were signed out of this device.");
  });

  it("reloads once for a server that speaks a newer protocol", async () => {
    const page = await site.newPage();
    // In MessagePack, a small number is its own byte.
    await page.addInitScript(`WebSocket = class extends WebSocket {
      constructor(...parts) {
        super(...parts);
        this.addEventListener("message", ({ data }) => {
          const bytes = new Uint8Array(data);
          const at = new TextDecoder("latin1").decode(bytes).indexOf("protocol");
          if (at >= 0) bytes[bytes.indexOf(${PROTOCOL}, at)]++;
        });
      }
    }`);
    let loads = 0;
    page.on("request", (request) => void (loads += Number(request.isNavigationRequest())));
    await page.goto(`/m/${await site.server.openMatch("oneleft")}`, { waitUntil: "commit" });
    await until(() => loads === 2);
    await page.waitForFunction(
      () => (performance.getEntriesByType("navigation")[0] as any).type === "reload",
    );
    await sees(page, "The server has a newer Roomwright");
    assert.equal(loads, 2);
  });

  it("works behind an application's login, for those who are signed in", async () => {
    const page = await site.newPage(await site.guest("Eve"));
    function identify({ token, headers }) {
      const id = token ?? /session=(\w+)/.exec(headers.get("cookie") ?? "")?.[1];
      return id?.startsWith("user") ? { id, name: `Name of ${id}` } : undefined;
    }
    await restart({ hooks: { ...own.hooks, identify } });
    const { url } = site.server;
    const users = ["user1", "user2"].map((id) => sdkAs(url, { id, name: "", token: id }));
    const { id } = await cubeMatch(users, 7);
    await page.goto("/");
    await sees(page, "Sign in to see who is playing.");
    assert.doesNotMatch(await page.content(), /No sign-up/);
    await page.goto("/g/tictactoe");
    await sees(page, "Sign in to see who leads.");
    await page.goto(`/m/${id}?t=1`);
    await sees(page, "Sign in first");
    await page.context().addCookies([{ name: "session", value: "user1", url }]);
    await button(page, "I have signed in").click();
    await drawn(page);
    await cubeMatch(users, 1);
    await page.context().addCookies([{ name: "session", value: "user2", url }]);
    await page.goto("/");
    await isCalled(page, "Name of user2");
    await sees(page, "With Name of user1");
    await page.context().clearCookies();
    await page.reload();
    await sees(page, "Sign in to see who is playing.");
    await page.locator(".masthead .me").waitFor({ state: "detached" });
    await page.context().addCookies([{ name: "session", value: "user1", url }]);
    await page.reload();
    await sees(page, "With Name of user2");
    await page.click("[data-game=oneleft] >> text=Invite friends");
    await sees(page, "Free seat");
    await isCalled(page, "Name of user1");
    await page.goto("about:blank");
    await restart(own);
    await page.goto("/");
    await isCalled(page, "Eve");
  });
});
