import assert from "node:assert/strict";
import { wolf } from "../../../games/wolf/game.ts";
import { arenaOf } from "../../../games/wolf/rules/arena.ts";
import { parseMap } from "../../../games/wolf/rules/map.ts";

const optionsFor = (mapText: string) => ({ map: "", mapText, enemies: 1, practice: false });

describe("warming Wolf up", () => {
  it("builds a pasted map's floor in many steps, and the match plays on that floor", () => {
    const mapText = "1 2000 2000\n100 100 900 700";
    const warming = wolf.warmUp!(optionsFor(mapText));
    let [steps, next] = [0, warming.next()];
    for (; !next.done; steps++) next = warming.next();
    assert.ok(steps > 20, `${steps} steps`);
    // More maps than are remembered without a holder.
    for (let size = 100; size < 120; size++) arenaOf(parseMap(`0 ${size} ${size}`));
    assert.equal(arenaOf(parseMap(mapText)).floor, next.value);
  });

  it("builds nothing for a map that will be refused", () => {
    const walls = Array.from({ length: 60 }, (_, n) => `0 ${80 * n} 5000 ${80 * n}`);
    const warming = wolf.warmUp!(optionsFor(`60 5000 5000\n${walls.join("\n")}`));
    warming.next();
    assert.throws(() => warming.next(), /units long in all/);
  });
});
