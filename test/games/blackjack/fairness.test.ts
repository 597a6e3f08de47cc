import assert from "node:assert/strict";
import { createCipheriv, createHash } from "node:crypto";
import { blackjack } from "../../../games/blackjack/game.ts";
import { basicStrategy } from "../../../games/blackjack/bot.ts";
import { digestOf as digestOfState } from "../../../rules/digest.ts";
import { seededRandom } from "../../../rules/index.ts";
import { Machine } from "../../../rules/machine.ts";
import { checkReplay } from "../../../rules/replay/check.ts";
import { digestOf, makeReplayFile, parseReplayFile, resultOf } from "../../../rules/replay/file.ts";
import { localMatch } from "../../../rules/testing.ts";

const { rules } = blackjack;
const sha256 = (text) => createHash("sha256").update(text).digest();
const SECRET = "5e".repeat(32);
const SALTS = ["pepper", "saffron"];
const witness = { commitment: sha256(SECRET).toString("hex"), salt: SALTS[0] };

function playedMatch() {
  const options = { rules: "party", rounds: 40 };
  const header = { game: "blackjack", version: 1, options, secret: SECRET };
  const machine = new Machine(rules, header);
  const entries = [];
  const shoes = new Set();
  function take(entry) {
    assert.equal(machine.apply(entry), undefined);
    // Without it, a hit that takes the very card that the dealer would have drawn can go unnoticed.
    entries.push({ ...entry, digest: digestOfState(rules, machine.state).digest });
  }
  SALTS.forEach((salt, seat) => {
    take({ type: "join", player: `p${seat}`, name: `Seat ${seat}` });
    take({ type: "salt", player: `p${seat}`, salt });
  });
  take({ type: "start" });
  while (!machine.state.outcome) {
    shoes.add(machine.state.world.shoe.cards);
    const [seat] = machine.state.wait.seats;
    if (seat === undefined) take({ type: "timeout" });
    else take({ type: "move", seat, move: basicStrategy(machine.view(seat).shared, seat) });
  }
  const file = makeReplayFile({
    id: "m",
    createdAt: 0,
    header,
    entries,
    result: resultOf(machine),
  });
  return { replay: parseReplayFile(file), shoes: [...shoes] };
}

function flip(move) {
  move.action = move.action === "hit" ? "stand" : "hit";
}

/** The checks that fail after an edit by someone who also knows to mend the digest. */
function failuresAfter(edit) {
  const { replay } = playedMatch();
  edit(replay);
  replay.digest = digestOf(replay.header, replay.entries);
  const failed = checkReplay(rules, replay, witness).filter(({ passed }) => !passed);
  return failed.map(({ check }) => check);
}

describe("Blackjack's shuffle", () => {
  it("is what docs/fairness.md describes, as Node's own SHA-256 and ChaCha20 show", () => {
    const key = sha256(JSON.stringify(["secret", SECRET, ...SALTS]));
    const stream = createCipheriv("chacha20", key, Buffer.alloc(16));
    function int(below) {
      const word = stream.update(Buffer.alloc(4)).readUInt32LE();
      return word < 2 ** 32 - (2 ** 32 % below) ? word % below : int(below);
    }
    const { shoes } = playedMatch();
    assert.equal(shoes.length, 2);
    for (const shoe of shoes) {
      const cards = Array.from({ length: 312 }, (_, index) => index % 52);
      for (let last = 311; last > 0; last--) {
        const other = int(last + 1);
        [cards[last], cards[other]] = [cards[other], cards[last]];
      }
      assert.deepEqual(shoe, cards);
    }
  });

  it("passes the check as it was played", () => {
    assert.deepEqual(
      failuresAfter(() => {}),
      [],
    );
  });

  it("fails the check with one card changed", () => {
    const failures = failuresAfter(({ result }) => void (result.shared.dealer.cards[0] ^= 1));
    assert.deepEqual(failures, ["world"]);
  });

  it("fails the check with any one move changed, and not only by its digest", () => {
    const { replay } = playedMatch();
    const moves = replay.entries.flatMap(({ move }) => move ?? []);
    assert.ok(moves.length > 80);
    for (const move of moves) {
      flip(move);
      const failed = checkReplay(rules, replay).filter(({ passed }) => !passed);
      assert.ok(failed.some(({ check }) => check !== "digest"));
      flip(move);
    }
  });

  it("fails the check with one salt changed, and says so if it was the player's own", () => {
    const resalt = (salt) =>
      failuresAfter(({ entries }) => void (entries.find((e) => e.salt === salt).salt = "sugar"));
    assert.ok(resalt(SALTS[0]).includes("salt"));
    assert.notDeepEqual(resalt(SALTS[1]), []);
  });

  it("fails the check with another secret, even beside a commitment made to fit", () => {
    const failures = failuresAfter((replay) => {
      replay.header.secret = "00".repeat(32);
      replay.commitment = sha256(replay.header.secret).toString("hex");
    });
    assert.ok(failures.includes("commitment"));
  });

  it("can be redrawn, with the hole card and others' bets, and no view changes", async () => {
    const match = localMatch(blackjack, { seats: 3, options: { rules: "casino", rounds: 30 } });
    const random = seededRandom("scramble");
    while (!match.outcome) {
      const world = structuredClone(match.world);
      rules.scramble(world, 1, random);
      assert.notDeepEqual(world.shoe, match.world.shoe);
      assert.deepEqual({ shared: rules.shared(world), own: rules.own(world, 1) }, match.view(1));
      const [seat] = match.awaited;
      if (seat === undefined) match.expire();
      else assert.equal(match.move(seat, await match.botMove(seat)), undefined);
    }
  });
});
