import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { siteOf } from "../../../server/http/site-settings.ts";
import { race } from "../../support/games.ts";
import { sdkGuest } from "../../support/sdk.ts";
import { spawnServer, testServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";

describe("the settings of the site", () => {
  const folder = tempFolder();
  const file = (name, text) => (writeFileSync(join(folder, name), text), join(folder, name));
  file(
    "index.html",
    `<base href="/" /><title>Stock</title><link rel="icon" href="x"><body></body>`,
  );
  const [logo, style] = [file("logo.svg", "<svg/>"), file(".own.css", "a { color: red }")];

  it("are refused by name when they are wrong", async () => {
    for (const [given, message] of [
      [{ title: "Mine" }, /site: .*"title"/],
      [{ name: " " }, /site\.name/],
      [{ logo: style }, /site\.logo: .*\.svg/],
      [{ style: join(folder, "none.css") }, /site\.style: there is no file .*none\.css/],
      [{ allowFrame: ["https://a.test; script-src *"] }, /site\.allowFrame: .* is no origin/],
    ] as const) {
      assert.throws(() => siteOf(given as object), message);
    }
    assert.equal(siteOf({ logo: pathToFileURL(logo) })!.logo, logo);
    const starting = testServer({ games: [race], site: { frontGame: "rice" } });
    await assert.rejects(starting, /no game "rice". Name one of race/);
  });

  it("let nobody frame the stock site", async () => {
    const server = await testServer({ games: [race], site: folder });
    const { headers } = await fetch(server.url).finally(() => server.stop());
    assert.match(headers.get("content-security-policy")!, /frame-ancestors 'self'(;|$)/);
    assert.equal(headers.get("x-frame-options"), "SAMEORIGIN");
  });

  it("leave the API and the matches when there is no site", async () => {
    const server = await testServer({ games: [race], site: false });
    try {
      for (const path of ["/", "/g/race"])
        assert.equal((await fetch(server.url + path)).status, 404);
      assert.equal((await fetch(`${server.url}/api/games`)).status, 200);
      assert.ok((await (await sdkGuest(server.url)).create("race")).roomId);
    } finally {
      await server.stop();
    }
  });

  it("come from the command's flags and variables", async () => {
    const flags = [
      "--site",
      folder,
      "--site-name",
      `<b>"$&`,
      "--site-logo",
      logo,
      "--front-game",
      "wolf",
    ];
    const env = {
      ROOMWRIGHT_SITE_STYLE: style,
      ROOMWRIGHT_ALLOW_FRAME: "https://*.a.test/,http://b.test:81",
    };
    const server = await spawnServer({ flags, env });
    try {
      const page = await fetch(server.url);
      const html = await page.text();
      assert.ok(html.includes("<title>&#60;b&#62;&#34;$&#38;</title>"), html);
      assert.match(html, /front-game" content="wolf".*href="own\/logo".*href="own\/style.css"/);
      const policy = page.headers.get("content-security-policy")!;
      assert.ok(
        policy.includes("frame-ancestors 'self' https://*.a.test http://b.test:81"),
        policy,
      );
      assert.equal(page.headers.get("x-frame-options"), null);
      assert.equal(
        (await fetch(`${server.url}/own/logo`)).headers.get("content-type"),
        "image/svg+xml",
      );
      assert.equal(await (await fetch(`${server.url}/own/style.css`)).text(), "a { color: red }");
    } finally {
      await server.stop();
    }
  });
});
