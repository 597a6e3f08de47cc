/** @jsxImportSource preact */
import type { IRoomCache } from "@colyseus/core";
import { Router } from "express";
import type { ComponentChildren, VNode } from "preact";
import type { Inspection } from "../../rooms/services.ts";
import type { Listing } from "../../match/listing.ts";
import { messageOf } from "../../rules/text/refusal.ts";
import type { Service } from "../service.ts";
import type { Ban, SetAsideMatch, Store } from "../../store/store.ts";
import { page } from "./html.tsx";
import type { Operator } from "./operator.ts";

const MAX_ROWS = 200;
const MAX_BUSIEST = 10;

const OPEN_FORM = (
  <form action="./">
    <input name="match" aria-label="Match id" placeholder="Match id" required />
    <button>Open</button>
  </form>
);
const BAN_FORM = (
  <form method="post" action="actions/ban">
    <input name="player" aria-label="Player id" placeholder="Player id" required />
    <input
      name="reason"
      aria-label="Reason"
      placeholder="Reason, which the player sees"
      maxlength={300}
    />
    <button class="bad">Ban</button>
  </form>
);

/** Plain forms, for what the monitor has no buttons for. They load while a store is away, too. */
export function operatorPages(
  operator: Operator,
  { roomServices: services, store }: Service,
): Router {
  const failed = (error: unknown): VNode => <p class="bad">{messageOf(error)}</p>;
  return Router().get("/", async ({ query: { match } }, response) => {
    if (typeof match === "string" && match !== "") {
      const body = await operator.inspect(match).then((seen) => oneMatch(match, seen), failed);
      return void response.send(page(services.trouble(), <section>{body}</section>));
    }
    const [matches, asleep, aside, bans] = await Promise.all([
      operator.census(MAX_ROWS).then(matchTable, failed),
      sleeperTable(store).catch(failed),
      store.setAsideMatches(MAX_ROWS + 1).then(asideSection, failed),
      store.bans().then(banTable, failed),
    ]);
    const notice = (
      <form method="post" action="actions/notice">
        <input
          name="text"
          aria-label="Notice"
          value={services.notice}
          maxlength={300}
          placeholder="Shown to every player. Post nothing to take it down."
        />
        <button>Post</button>
      </form>
    );
    const body = [
      aside,
      section("Notice", notice),
      section("Matches", OPEN_FORM, matches),
      section("Busiest in this process", busiestTable(services)),
      section("Asleep", asleep),
      section("Bans", BAN_FORM, bans),
    ];
    response.send(page(services.trouble(), body));
  });
}

function section(title: string, ...parts: ComponentChildren[]): VNode {
  return (
    <section>
      <h2>{title}</h2>
      {parts}
    </section>
  );
}

function button(label: string, action: string, fields: Record<string, string>): VNode {
  return (
    <form method="post" action={`actions/${action}`}>
      {Object.entries(fields).map(([name, value]) => (
        <input type="hidden" name={name} value={value} />
      ))}
      <button class={action === "unban" ? undefined : "bad"}>{label}</button>
    </form>
  );
}

function countOf({ length }: { length: number }, which = "newest"): string {
  return `${length} in all${length > MAX_ROWS ? `; the ${which} ${MAX_ROWS} are shown` : ""}.`;
}

function linkTo(match: string): VNode {
  return (
    <a href={`?match=${encodeURIComponent(match)}`}>
      <code>{match}</code>
    </a>
  );
}

function minuteOf(date: number): string {
  return `${new Date(date).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

function table(heads: string[], rows: ComponentChildren[][], count = countOf(rows)): VNode {
  if (rows.length === 0) return <p>None.</p>;
  const head = heads.map((text) => <th>{text}</th>);
  const body = rows.slice(0, MAX_ROWS).map((row) => row.map((cell) => <td>{cell}</td>));
  return (
    <>
      <p>{count}</p>
      <table>
        {[head, ...body].map((cells) => (
          <tr>{cells}</tr>
        ))}
      </table>
    </>
  );
}

function matchTable({ rooms, count }: { rooms: IRoomCache[]; count: number }): VNode {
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

function busiestTable({ rooms, clock }: Service["roomServices"]): VNode {
  const now = clock.now();
  const shares = [...rooms].map(([id, { driver }]) => ({
    id,
    game: driver.match.game.name,
    share: driver.usage.share(now),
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

async function sleeperTable(store: Store): Promise<VNode> {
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

function asideSection(matches: SetAsideMatch[]): VNode | undefined {
  if (matches.length === 0) return undefined;
  const rows = matches.map(({ id, since, reason }) => [
    <code>{id}</code>,
    minuteOf(since),
    reason,
    button("End", "end", { match: id }),
  ]);
  const count = matches.length > MAX_ROWS ? `The oldest ${MAX_ROWS} are shown.` : countOf(rows);
  const why =
    "No server could run these matches. They are kept as they were, and play on once one can.";
  return section(
    "Set aside",
    <p class="bad">{why}</p>,
    table(["Match", "Since", "Why", "Action"], rows, count),
  );
}

function banTable(bans: Ban[]): VNode {
  return table(
    ["Player", "Reason", "Since", "Action"],
    bans.map(({ player, reason, at }) => [
      <code>{player}</code>,
      reason,
      new Date(at).toISOString().slice(0, 10),
      button("Lift", "unban", { player }),
    ]),
  );
}

function oneMatch(match: string, { state, clients }: Inspection): VNode {
  const seated = state.seats.map(({ player, name, bot, out, connected }) => ({
    player,
    name,
    status: out || (bot ? "bot" : connected ? "connected" : "away"),
  }));
  const watching = clients.filter(({ spectating }) => spectating);
  const people = [...seated, ...watching.map((client) => ({ ...client, status: "watching" }))];
  const rows = people.map(({ player, name, status }) => [
    name,
    <code>{player}</code>,
    status,
    <div class="acts">
      {button("Remove", "remove", { match, player })}
      {status !== "bot" && button("Ban", "ban", { player, match })}
    </div>,
  ]);
  return (
    <>
      <h2>
        Match <code>{match}</code>: {state.phase}
        {state.table && `, at table ${state.table}`}
      </h2>
      {state.phase !== "over" && button("End the match", "end", { match })}
      {table(["Name", "Player", "Status", "Actions"], rows)}
    </>
  );
}
