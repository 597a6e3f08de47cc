import type { Server } from "node:http";
import { isIPv6, type AddressInfo } from "node:net";
import { networkInterfaces } from "node:os";
import { messageOf, Refusal } from "../../rules/refusal.ts";

const EVERYWHERE = new Set(["0.0.0.0", "::"]);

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
  const all = Object.entries(interfaces).filter(([, list]) =>
    list?.some(({ internal }) => !internal),
  );
  // Containers and tunnels have addresses too, which no phone can reach.
  const real = all.filter(([name]) => !isVirtual(name));
  const addresses = (real.length > 0 ? real : all)
    .flatMap(([, list]) => list ?? [])
    .filter(({ family, internal }) => family === "IPv4" && !internal)
    .map(({ address }) => address);
  const best = addresses.find((address) => address.startsWith("192.168.")) ?? addresses[0];
  return best && `http://${best}:${port}/`;
}

function isVirtual(name: string): boolean {
  return /^(docker|br-|veth|virbr|vmnet|vbox|tun|tap|utun|wg|tailscale|vEthernet)/.test(name);
}
