import type { Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import { messageOf, Refusal } from "../../rules/text/refusal.ts";

const EVERYWHERE = new Set(["0.0.0.0", "::"]);

/** Containers, virtual machines and tunnels, as Linux, macOS and Windows name them. */
const VIRTUAL_NAME =
  /^(docker|podman|cni|lx[cd]br|br-|bridge\d|veth|virbr|vnic|vbox|u?tun|tap|wg|zt)|vmnet|vmware|virtual|tailscale/i;
/** Windows may call the host's adapters of VirtualBox and VMware just "Ethernet 2". */
const VIRTUAL_MAC = /^(0a:00:27|00:50:56:c0)/i;
const WIRELESS_NAME = /^(wl|wi-?fi)/i;

const LISTEN_FAULTS: Record<string, string | undefined> = {
  EADDRINUSE: "the port is already in use",
  EACCES: "this user may not open that port",
  EADDRNOTAVAIL: "this machine has no such address",
  ENOTFOUND: "that host name is unknown",
};

/** Resolves to the port, which the system chooses if given 0. `flag` is what sets the port. */
export function listen(server: Server, port: number, host: string, flag: string): Promise<number> {
  return new Promise((resolve, reject) => {
    function fail(error: NodeJS.ErrnoException): void {
      const cause = LISTEN_FAULTS[error.code ?? ""] ?? messageOf(error);
      const flags = `${flag} and ${flag.replace("port", "host")}`;
      reject(new Refusal(`Cannot listen on ${host}:${port}: ${cause}. Check ${flags}.`));
    }
    server.once("error", fail).listen(port, host, () => {
      server.off("error", fail);
      resolve((server.address() as AddressInfo).port);
    });
  });
}

/** The server's address on this machine. */
export function localUrl(host: string, port: number): string {
  const name = EVERYWHERE.has(host) ? "127.0.0.1" : isIPv6(host) ? `[${host}]` : host;
  return `http://${name}:${port}`;
}

/** Its address for a phone on the same network; undefined if it listens on loopback alone. */
export function networkUrl(
  host: string,
  port: number,
  interfaces = networkInterfaces(),
): string | undefined {
  if (/^(127\.|::1$|localhost$)/.test(host)) return undefined;
  if (!EVERYWHERE.has(host)) return `${localUrl(host, port)}/`;
  const candidates = Object.entries(interfaces).flatMap(([name, list = []]) =>
    list
      .filter(({ family, internal }) => family === "IPv4" && !internal)
      .map(({ address, mac }) => ({ address, merit: meritOf(name, address, mac) })),
  );
  const [best] = candidates.sort((a, b) => b.merit - a.merit);
  return best && `http://${best.address}:${port}/`;
}

/** How likely a phone is to reach an address. Each sign outweighs all those after it. */
function meritOf(name: string, address: string, mac: string): number {
  return [
    !address.startsWith("169.254."),
    !VIRTUAL_NAME.test(name) && !VIRTUAL_MAC.test(mac),
    WIRELESS_NAME.test(name),
    address.startsWith("192.168."),
  ].reduce((merit, sign) => 2 * merit + Number(sign), 0);
}
