import assert from "node:assert/strict";
import { networkUrl } from "../../../server/http/addresses.ts";

const v4 = (address, internal = false) => [{ address, family: "IPv4", internal }];
const lo = v4("127.0.0.1", true);

describe("the address in a QR code", () => {
  for (const [title, host, interfaces, expected] of [
    [
      "is the home network's",
      "0.0.0.0",
      { lo, eth0: v4("10.1.0.7"), wlan0: v4("192.168.1.5") },
      "192.168.1.5",
    ],
    [
      "is not a container's",
      "0.0.0.0",
      { lo, docker0: v4("172.17.0.1"), en0: v4("10.0.0.4") },
      "10.0.0.4",
    ],
    [
      "is not a virtual machine's",
      "::",
      { virbr0: v4("192.168.122.1"), en0: v4("10.0.0.4") },
      "10.0.0.4",
    ],
    ...["VMware Network Adapter VMnet8", "VirtualBox Host-Only Network", "bridge100"].map(
      (name) =>
        [
          `is not that of ${name}`,
          "0.0.0.0",
          { [name]: v4("192.168.64.1"), en0: v4("10.0.0.4") },
          "10.0.0.4",
        ] as const,
    ),
    [
      "is not that of VirtualBox under a plain name",
      "0.0.0.0",
      {
        "Ethernet 2": [{ ...v4("192.168.56.1")[0], mac: "0a:00:27:00:00:0c" }],
        Ethernet: v4("10.0.0.4"),
      },
      "10.0.0.4",
    ],
    [
      "is Wi-Fi's before a cable's",
      "0.0.0.0",
      { Ethernet: v4("192.168.7.2"), "Wi-Fi": v4("10.0.0.4") },
      "10.0.0.4",
    ],
    [
      "is not one that a disconnected adapter made up",
      "0.0.0.0",
      { "Wi-Fi": v4("169.254.3.4"), Ethernet: v4("10.0.0.4") },
      "10.0.0.4",
    ],
    ["is the one given to --host", "10.1.0.7", { wlan0: v4("192.168.1.5") }, "10.1.0.7"],
    ["is absent on loopback", "127.0.0.1", { wlan0: v4("192.168.1.5") }, undefined],
    ["is absent without a network", "0.0.0.0", { lo }, undefined],
  ] as const) {
    it(title, () => {
      assert.equal(
        networkUrl(host, 2567, interfaces as any),
        expected && `http://${expected}:2567/`,
      );
    });
  }
});
