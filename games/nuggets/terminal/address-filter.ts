import ipaddr from "ipaddr.js";
import { Refusal } from "roomwright";

const LOCAL_RANGES = ["loopback", "private", "uniqueLocal"];

/**
 * Whether the gateway may answer an address: loopback and private ones, and those in `extra`.
 * A datagram's source can be forged, and a short one buys a long reply. Throws for a bad range.
 */
export function addressFilter(extra: readonly string[] = []): (address: string) => boolean {
  const ranges = extra.map(parseRange);
  return (address) => {
    if (!ipaddr.isValid(address)) return false;
    // A socket on :: reports IPv4 senders as ::ffff:a.b.c.d, which this unwraps.
    const sender = ipaddr.process(address);
    if (LOCAL_RANGES.includes(sender.range())) return true;
    return ranges.some((range) => range[0].kind() === sender.kind() && sender.match(range));
  };
}

function parseRange(text: string): ReturnType<typeof ipaddr.parseCIDR> {
  const range = text.includes("/") ? text : `${text}/${text.includes(":") ? 128 : 32}`;
  // Four parts, since the older short forms would read 203.0.113/24 as 203.0.0.113/24.
  if (ipaddr.IPv4.isValidCIDRFourPartDecimal(range) || ipaddr.IPv6.isValidCIDR(range)) {
    return ipaddr.parseCIDR(range);
  }
  throw new Refusal(`--udp-allow "${text}" is not a range such as 203.0.113.0/24.`);
}
