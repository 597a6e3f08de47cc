import type { VNode } from "preact";
import type { SiteInfo } from "../../../schema/api.ts";
import { api } from "../data/api.ts";
import { useLoad } from "../data/loading.ts";

const POLL_EVERY_MS = 15_000;

/** The operator's notice and the server's troubles. A live match hears of both from its room. */
export function Notices(): VNode {
  const { value: site, error } = useLoad(() => api<SiteInfo>("site"), [], POLL_EVERY_MS);
  const trouble = error
    ? "The server does not answer. This page keeps trying."
    : site?.stalled && "The server cannot save matches just now. Try again in a moment.";
  return (
    <div class="notices" role="status" aria-atomic="false">
      {site?.notice && <p class="banner">{site.notice}</p>}
      {/* A page that never loaded says so itself. */}
      {site && trouble && <p class="banner">{trouble}</p>}
    </div>
  );
}
