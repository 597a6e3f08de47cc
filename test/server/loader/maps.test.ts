import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { refusalOf, sdkGuest } from "../../support/sdk.ts";
import { testServer, type TestServer } from "../../support/server.ts";
import { tempFolder } from "../../support/temp-folder.ts";

const FILES = {
  "cave.txt": "....\n\n..\n",
  "keep.txt": "?",
  "notes.txt": "..\n.x\n",
  "yard.map": "2 200 200\n0 0 50 50\n",
  "typo.map": "1 200 200\n0 0 5o 50\n",
};

describe("a folder of maps", () => {
  let server: TestServer;
  before(async () => {
    const maps = tempFolder();
    for (const [file, text] of Object.entries(FILES)) writeFileSync(join(maps, file), text);
    server = await testServer({ maps });
  });
  after(() => server.stop());
  const create = async (game, map) =>
    (await sdkGuest(server.url)).create(game, { options: { map } });

  it("is read at the start, and the operator is told of each fault", () => {
    const places = server.logs
      .map((line) => JSON.parse(line))
      .filter(({ level }) => level === 40)
      .map(({ msg }) => [msg.split(": ")[0], msg.endsWith("not offered")]);
    assert.deepEqual(places, [
      ["cave.txt:3:1", false],
      ["keep.txt:1:1", true],
      ["notes.txt:2:2", true],
      ["typo.map:2", true],
      ["yard.map:1", false],
    ]);
  });

  it("offers only the maps that load, and gives the fault of another", async () => {
    const offered = [...server.service.catalog.values()].flatMap(({ info }) => info.maps);
    const names = ["cave", "keep", "notes", "yard", "typo"];
    assert.deepEqual(
      names.filter((name) => offered.includes(name)),
      ["cave", "keep", "yard"],
    );
    assert.equal((await create("nuggets", "keep")).state.maxSeats, 26);
    assert.match(await refusalOf(create("nuggets", "notes")), /^notes:2:2: "x" is not/);
  });

  it("takes a file's name with or without its extension", async () => {
    for (const map of ["cave", "cave.txt"]) {
      assert.equal((await create("nuggets", map)).state.maxSeats, 2);
    }
    assert.equal(JSON.parse((await create("wolf", "yard.map")).state.options).map, "yard.map");
  });
});
