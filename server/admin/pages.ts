import type { IRoomCache } from "@colyseus/core";
import { Router } from "express";
import type { Inspection } from "../../rooms/room-state.ts";
import type { Listing } from "../../rooms/seats/listing.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import type { Service } from "../service.ts";
import type { Ban, SetAsideMatch, Store } from "../../store/store.ts";
import { markup, page, type Html } from "./html.ts";
import type { Operator } from "./operator.ts";

const MAX_ROWS = 200;
const MAX_BUSIEST = 10;

/** Plain forms, for what the monitor has no buttons for. They load while a store is away, too. */
export function operatorPages(
  operator: Operator,
  { roomServices: services, store }: Service,
): Router {
  const failed = (error: unknown): Html => markup`<p class="bad">${messageOf(error)}</p>`;
  return Router().get("/", async ({ query: { match } }, response) => {
    if (typeof match === "string" && match !== "") {
      const body = await operator.inspect(match).then((seen) => oneMatch(match, seen), failed);
      return void response.send(page(services.trouble(), markup`<section>${body}</section>`));
    }
    const [matches, asleep, aside, bans] = await Promise.all([
      operator.census(MAX_ROWS).then(matchTable, failed),
      sleeperTable(store).catch(failed),
      store.setAsideMatches(MAX_ROWS + 1).then(asideSection, failed),
      store.bans().then(banTable, failed),
    ]);
    const body = markup`
      ${aside}
      <section>
        <h2>Notice</h2>
        <form method="post" action="actions/notice">
          <input name="text" aria-label="Notice" value="${services.notice}" maxlength="300"
            placeholder="Shown to every player. Post nothing to take it down.">
          <button>Post</button>
        </form>
      </section>
      <section>
        <h2>Matches</h2>
        <form action="./">
          <input name="match" aria-label="Match id" placeholder="Match id" required>
          <button>Open</button>
        </form>
        ${matches}
      </section>
      <section>
        <h2>Busiest in this process</h2>
        ${busiestTable(services)}
      </section>
      <section>
        <h2>Asleep</h2>
        ${asleep}
      </section>
      <section>
        <h2>Bans</h2>
        <form method="post" action="actions/ban">
          <input name="player" aria-label="Player id" placeholder="Player id" required>
          <input name="reason" aria-label="Reason" placeholder="Reason, which the player sees" maxlength="300">
          <button class="bad">Ban</button>
        </form>
        ${bans}
      </section>`;
    response.send(page(services.trouble(), body));
  });
}

function button(label: string, action: string, fields: Record<string, string>): Html {
  const inputs = Object.entries(fields).map(
    ([name, value]) => markup`<input type="hidden" name="${name}" value="${value}">`,
  );
  return markup`<form method="post" action="actions/${action}">
    ${inputs}<button class="${action !== "unban" && "bad"}">${label}</button></form>`;
}

function countOf({ length }: { length: number }, which = "newest"): string {
  return `${length} in all${length > MAX_ROWS ? `; the ${which} ${MAX_ROWS} are shown` : ""}.`;
}

function linkTo(match: string): Html {
  return markup`<a href="?match=${encodeURIComponent(match)}"><code>${match}</code></a>`;
}

function minuteOf(date: number): string {
  return `${new Date(date).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

function table(heads: string[], rows: (Html | string | number)[][], count = countOf(rows)): Html {
  if (rows.length === 0) return markup`<p>None.</p>`;
  const shown = rows.slice(0, MAX_ROWS);
  return markup`
    <p>${count}</p>
    <table>
      <tr>${heads.map((head) => markup`<th>${head}</th>`)}</tr>
      ${shown.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}
    </table>`;
}

function matchTable({ rooms, count }: { rooms: IRoomCache[]; count: number }): Html {
  return table(
    ["Match", "Game", "Public seats", "Sockets", "Process"],
    rooms.map(({ roomId, name, clients, processId, publicAddress, metadata }) => [
      linkTo(roomId),
      name,
      (metadata as Listing["metadata"] | undefined)?.listed?.seats
        .map((seat) => seat.name)
        .join(", ") ?? "",
      clients,
      publicAddress ?? processId,
    ]),
    countOf({ length: count }),
  );
}

function busiestTable({ rooms, clock }: Service["roomServices"]): Html {
  const now = clock.now();
  const shares = [...rooms].map(([id, { runner }]) => ({
    id,
    game: runner.game.name,
    share: runner.usage.share(now),
  }));
  const busiest = shares.sort((a, b) => b.share - a.share).slice(0, MAX_BUSIEST);
  return table(
    ["Match", "Game", "Share of the thread", "Action"],
    busiest.map(({ id, game, share }) => [
      linkTo(id),
      game,
      `${(100 * share).toFixed(2)}%`,
      button("End", "end", { match: id }),
    ]),
    "The time that rules, quick bots and patches took in about the last minute.",
  );
}

async function sleeperTable(store: Store): Promise<Html> {
  const [length, sleepers] = await Promise.all([store.countAsleep(), store.asleep(MAX_ROWS)]);
  return table(
    ["Match", "Game", "Seats", "Wakes by itself", "Action"],
    sleepers.map(({ id, game, seats, wakesInMs }) => [
      linkTo(id),
      game,
      seats.join(", "),
      wakesInMs === null ? "never" : minuteOf(Date.now() + wakesInMs),
      button("End", "end", { match: id }),
    ]),
    countOf({ length }, "soonest"),
  );
}

function asideSection(matches: SetAsideMatch[]): Html {
  if (matches.length === 0) return markup``;
  const rows = matches.map(({ id, since, reason }) => [
    markup`<code>${id}</code>`,
    minuteOf(since),
    reason,
    button("End", "end", { match: id }),
  ]);
  const count = matches.length > MAX_ROWS ? `The oldest ${MAX_ROWS} are shown.` : countOf(rows);
  return markup`<section>
    <h2>Set aside</h2>
    <p class="bad">No server could run these matches. They are kept as they were, and play on once one can.</p>
    ${table(["Match", "Since", "Why", "Action"], rows, count)}
  </section>`;
}

function banTable(bans: Ban[]): Html {
  return table(
    ["Player", "Reason", "Since", "Action"],
    bans.map(({ player, reason, at }) => [
      markup`<code>${player}</code>`,
      reason,
      new Date(at).toISOString().slice(0, 10),
      button("Lift", "unban", { player }),
    ]),
  );
}

function oneMatch(match: string, { state, clients }: Inspection): Html {
  const seated = state.seats.map(({ player, name, bot, out, connected }) => ({
    player,
    name,
    status: out || (bot ? "bot" : connected ? "connected" : "away"),
  }));
  const watching = clients.filter(({ spectating }) => spectating);
  const people = [...seated, ...watching.map((client) => ({ ...client, status: "watching" }))];
  const rows = people.map(({ player, name, status }) => [
    name,
    markup`<code>${player}</code>`,
    status,
    markup`<div class="acts">${button("Remove", "remove", { match, player })}
      ${status !== "bot" && button("Ban", "ban", { player, match })}</div>`,
  ]);
  return markup`
    <h2>Match <code>${match}</code>: ${state.phase}${state.table && `, at table ${state.table}`}</h2>
    ${state.phase !== "over" && button("End the match", "end", { match })}
    ${table(["Name", "Player", "Status", "Actions"], rows)}`;
}
