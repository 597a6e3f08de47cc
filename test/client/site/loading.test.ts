import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect, type AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import type { Page, Response } from "playwright-core";
import { button, drawn, sees, useSite } from "./site.ts";

const FRONT_SCRIPT_BYTES = 120_000;
/** The browser takes this name for another machine, and so treats its pages as insecure. */
const LAN_HOST = "games.test";

function responsesOf(page: Page) {
  const responses: Response[] = [];
  page.on("response", (response) => response.url().startsWith("http") && responses.push(response));
  return responses;
}

const isScript = (response: Response) => response.request().resourceType() === "script";

async function enginesIn(responses: Response[]) {
  const code = (await Promise.all(responses.filter(isScript).map((r) => r.text()))).join();
  return { three: code.includes("THREE.WebGLRenderer"), pixi: code.includes("PixiJS") };
}

/** Passes on what is under `prefix`, without it, and knows nothing else. */
async function prefixProxy(prefix: string, port: number) {
  const proxy = createServer(({ url, method, headers }, response) => {
    if (!url!.startsWith(`${prefix}/`)) return void response.writeHead(404).end();
    const onward = request({
      host: "127.0.0.1",
      port,
      path: url!.slice(prefix.length),
      method,
      headers,
    });
    onward.on("error", () => response.destroy());
    onward.on("response", (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    response.req.pipe(onward);
  });
  proxy.on("upgrade", ({ url, headers }, socket) => {
    if (!url!.startsWith(`${prefix}/`)) return void socket.destroy();
    const onward = connect(port, "127.0.0.1");
    const lines = Object.entries(headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    onward.write(`GET ${url!.slice(prefix.length)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    pipeline(socket, onward, socket, () => {});
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return proxy;
}

describe("loading the site", () => {
  const site = useSite({}, { flags: [`--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`] });

  it("takes at most 120 kB of script for the front page, and an engine only with its game", async () => {
    const page = await site.newPage();
    const responses = responsesOf(page);
    await page.goto("/");
    await sees(page, "No public match is being played");
    const sizes = await Promise.all(responses.filter(isScript).map((r) => r.request().sizes()));
    const bytes = sizes.reduce((sum, { responseBodySize }) => sum + responseBodySize, 0);
    assert.ok(bytes > 0 && bytes <= FRONT_SCRIPT_BYTES, `${bytes} bytes`);
    assert.deepEqual(await enginesIn(responses), { three: false, pixi: false });

    await page.click("[data-game=oneleft] >> text=Play now");
    await drawn(page);
    assert.deepEqual(await enginesIn(responses), { three: false, pixi: true });
    const origins = new Set(responses.map((response) => new URL(response.url()).origin));
    assert.deepEqual([...origins], [site.server.url]);
  });

  it("forbids other origins and inline scripts", async () => {
    const page = await site.newPage();
    await page.goto("/");
    // This same server, under another name.
    const other = `http://${LAN_HOST}:${site.server.port}`;
    const blocked = await page.evaluate(`new Promise((resolve) => {
      const directives = [];
      addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        if (directives.push(effectiveDirective) === 3) resolve(directives.sort());
      });
      fetch("${other}/healthz").catch(() => {});
      new Image().src = "${other}/healthz";
      document.body.append(Object.assign(document.createElement("script"), { text: "1" }));
    })`);
    assert.deepEqual(blocked, ["connect-src", "img-src", "script-src-elem"]);
    await page.close();
    site.violations.length = 0;
  });

  it("works over plain HTTP from another machine, under a path", async () => {
    const proxy = await prefixProxy("/games", site.server.port);
    const root = `http://${LAN_HOST}:${(proxy.address() as AddressInfo).port}/games/`;
    try {
      const page = await site.newPage();
      const responses = responsesOf(page);
      await page.goto(`${root}g/tictactoe`);
      assert.equal(await page.evaluate("isSecureContext"), false);
      await button(page, "Invite friends").click();
      const invitation = await page.getByLabel("Invitation link").inputValue();
      assert.match(invitation, new RegExp(`^${root}m/[\\w-]+$`));
      await page.getByRole("img", { name: "The link as a QR code" }).waitFor();
      await button(page, "Copy").first().click();
      await button(page, "Copied").waitFor();

      const friend = await (await site.guest("Friend")).joinById(invitation.split("/").at(-1)!);
      await sees(page, "Your turn");
      await friend.request("resign");
      await button(page, "Check this match").click();
      await sees(page, "It all checks out.");
      await sees(page, "Your salt went into the key.");
      assert.deepEqual(await enginesIn(responses), { three: true, pixi: false });
      await page.goto(`${invitation}?replay`);
      await drawn(page);
      const strays = responses.filter(
        (each) => !each.url().startsWith(root) || each.status() >= 400,
      );
      assert.deepEqual(
        strays.map((each) => each.url()),
        [],
      );
    } finally {
      proxy.close().closeAllConnections();
    }
  });
});
