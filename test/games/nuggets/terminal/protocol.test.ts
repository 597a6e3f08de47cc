import assert from "node:assert/strict";
import fc from "fast-check";
import { addressFilter } from "../../../../games/nuggets/terminal/address-filter.ts";
import {
  parseReply,
  parseRequest,
  scoreboardOf,
} from "../../../../games/nuggets/terminal/protocol.ts";
import {
  SendBudget,
  WINDOW_BYTES,
  WINDOW_MS,
} from "../../../../games/nuggets/terminal/send-budget.ts";

const request = (text: string) => parseRequest(Buffer.from(text));

function datagrams(...starts: string[]) {
  return fc
    .tuple(
      fc.constantFrom("", ...starts),
      fc.uint8Array({ maxLength: 120, size: "max" }),
      fc.nat(120),
    )
    .map(([start, rest, length]) =>
      Buffer.concat([Buffer.from(start), rest.subarray(0, length % 4 ? length : 1)]),
    );
}

describe("the classic Nuggets protocol", () => {
  it("cuts a name to 50 characters, and replaces those that cannot be printed", () => {
    assert.deepEqual(request(`PLAY ${"n".repeat(300)}`), { type: "play", name: "n".repeat(50) });
    assert.deepEqual(request("PLAY a b\x1b[2J\n\té\x7f"), { type: "play", name: "a b_[2J____" });
  });

  it("finds no name in spaces", () => {
    for (const text of ["PLAY", "PLAY ", "PLAY  \t "])
      assert.deepEqual(request(text), { type: "play", name: "" });
  });

  it("takes nothing but the exact messages", () => {
    for (const text of [
      "",
      "PLAYER",
      "play x",
      "KEY",
      "KEY ",
      "KEY hh",
      "KEY x",
      "SPECTATE now",
      `PLAY ${"n".repeat(2000)}`,
    ]) {
      assert.equal(request(text).type, "error", text);
    }
  });

  it("makes a harmless request of any bytes", () => {
    const types = new Set();
    fc.assert(
      fc.property(datagrams("PLAY ", "KEY ", "KEY ", "SPECTATE"), (datagram) => {
        const parsed = parseRequest(datagram);
        types.add(parsed.type);
        for (const value of Object.values(parsed)) assert.match(value, /^[ -~]{0,50}$/);
        if (parsed.type === "key") assert.equal(datagram.toString(), `KEY ${parsed.key}`);
      }),
      { seed: 4, numRuns: 4000 },
    );
    assert.equal(types.size, 4);
  });

  it("lets no bytes from a server command the terminal", () => {
    fc.assert(
      fc.property(
        datagrams("QUIT ", "ERROR ", "DISPLAY\n", "OK ", "GRID 1 ", "GOLD 1 2 "),
        (datagram) => {
          assert.match(Object.values(parseReply(datagram) ?? {}).join(), /^[ -~\n]*$/);
        },
      ),
      { seed: 4, numRuns: 2000 },
    );
  });

  it("writes the scoreboard in ASCII, whatever a browser player is called", () => {
    assert.equal(
      scoreboardOf([7, 243], ["Zoë", "b"]),
      "GAME OVER:\nA          7 Zo_\nB        243 b\n",
    );
  });
});

describe("the gateway's address filter", () => {
  it("allows loopback and private addresses", () => {
    for (const address of [
      "127.0.0.1",
      "10.1.2.3",
      "172.31.0.1",
      "192.168.1.9",
      "::1",
      "fd00::1",
      "::ffff:10.0.0.1",
    ]) {
      assert.ok(addressFilter()(address), address);
    }
  });

  it("allows nothing else", () => {
    for (const address of [
      "203.0.113.9",
      "172.32.0.1",
      "169.254.0.9",
      "224.0.0.1",
      "255.255.255.255",
      "0.0.0.0",
      "2001:db8::1",
      "::ffff:203.0.113.9",
      "",
      "host",
    ]) {
      assert.ok(!addressFilter()(address), address);
    }
  });

  it("adds ranges and single addresses", () => {
    const allows = addressFilter(["203.0.113.0/25", "2001:db8::/32", "198.51.100.7"]);
    const addresses = [
      "203.0.113.9",
      "::ffff:203.0.113.9",
      "2001:db8::1",
      "198.51.100.7",
      "203.0.113.200",
      "198.51.100.8",
    ];
    assert.deepEqual(addresses.map(allows), [true, true, true, true, false, false]);
  });

  it("refuses what is not a range", () => {
    for (const range of ["everyone", "203.0.113.0/33", "203.0.113/24", ""]) {
      assert.throws(() => addressFilter([range]), /--udp-allow ".*" is not a range/);
    }
  });
});

describe("the gateway's send budget", () => {
  const BYTES = 10_000;

  function granted(budget, peerOf, now = 0) {
    const tries = Array.from({ length: 1000 }, (_, index) =>
      budget.take(peerOf(index), BYTES, false, now),
    );
    return BYTES * tries.filter(Boolean).length;
  }

  for (const [limit, peerOf] of Object.entries({
    peer: () => ({ address: "10.0.0.1", port: 1 }),
    address: (index) => ({ address: "10.0.0.1", port: index }),
    all: (index) => ({ address: `10.0.${index >> 8}.${index & 255}`, port: 1 }),
  })) {
    it(`keeps to its limit for "${limit}" in each window`, () => {
      const budget = new SendBudget();
      const first = granted(budget, peerOf);
      assert.ok(first <= WINDOW_BYTES[limit] && first > 0.9 * WINDOW_BYTES[limit]);
      assert.equal(granted(budget, peerOf, WINDOW_MS - 1), 0);
      assert.equal(granted(budget, peerOf, WINDOW_MS), first);
    });
  }

  it("leaves room for a farewell after any number of displays", () => {
    const budget = new SendBudget();
    const peer = { address: "10.0.0.1", port: 1 };
    while (budget.take(peer, 100, true, 0));
    assert.ok(budget.take(peer, 2000, false, 0));
  });
});
