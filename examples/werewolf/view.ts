import type { Seat } from "roomwright";
import { h, playSound, seatColor, seatName, seatSymbol, type GameView } from "roomwright/client";
import { iconOf } from "./icons.ts";
import type { Move, rules } from "./rules.ts";
import { claimOf, hintOf, labelOf, newsOf, roleOf, ROLES, titleOf, type Match } from "./words.ts";
import "./view.css";

const TILE_LETTERS = 14;

/** A mark in the colour of each seat that accuses this one or, at dusk, voted against it. */
function fingersAt(match: Match, seat: Seat): HTMLElement[] {
  const { phase, accused, news } = match.view!.shared;
  const votes = phase === "verdict" || phase === "over" ? news.at(-1)?.votes : undefined;
  const from = (votes ?? accused).flatMap((target, by) => (target === seat ? [by] : []));
  return from.map((by) => {
    const words = `${seatName(match, by)} is against`;
    const mark = h("i", { role: "img", title: words, ariaLabel: words }, seatSymbol(by));
    mark.style.background = seatColor(by);
    return mark;
  });
}

/** What is claimed of a seat stands on its tile, each claim with the mark of whoever made it. */
function claimsAbout(match: Match, seat: Seat): HTMLElement[] {
  const claims = match.view!.shared.claims.filter(({ about }) => about === seat);
  const latest = new Map(claims.map((claim) => [claim.by, claim]));
  return [...latest.values()].map((claim) => {
    const words = claimOf(match, claim);
    const properties = { className: "claim", role: "img", title: words, ariaLabel: words };
    const mark = h("i", properties, seatSymbol(claim.by), claim.wolf ? " wolf" : " safe");
    mark.style.background = seatColor(claim.by);
    return mark;
  });
}

export default {
  reasons: { village: "No wolf is left", wolves: "The wolves have taken the village" },

  mount(element, match, page) {
    const [title, news, me, hint] = [h("h2"), h("p", "news"), h("p", "me"), h("p", "task")];
    const [claimed, actions] = [h("p", "claimed"), h("div", "choices")];
    // The tiles stay, so that another's move takes neither a tap nor the focus from them.
    const tiles = match.seats.map((_, seat) =>
      h("button", { onclick: () => select(seat === selected ? undefined : seat) }),
    );
    const sky = h("header", {}, title, me, news);
    const root = h(
      "div",
      "werewolf",
      sky,
      h("div", "people", ...tiles),
      h("div", "roofs", claimed),
      h("footer", {}, hint, actions),
    );
    element.append(h("div", "werewolf-room", root));
    let selected: Seat | undefined;
    let offered = "";

    function select(seat: Seat | undefined) {
      selected = seat;
      draw();
    }

    function button(move: Move) {
      const onclick = async () => {
        select(undefined);
        const refusal = await match.move(move);
        if (refusal) page.toast(refusal);
      };
      const isMain = move.type === "pick" || move.type === "accuse";
      return h(
        "button",
        { className: isMain ? "button primary" : "button", onclick },
        labelOf(match, move),
      );
    }

    function drawTile(seat: Seat, moves: Move[]) {
      const { shared, own } = match.view!;
      const role = (own ?? shared).roles[seat];
      const face = h(
        "span",
        { className: "face", ariaHidden: "true" },
        role ? iconOf(role) : seatSymbol(seat),
      );
      const note = [seat === match.seat && match.live && "you", role];
      const tile = tiles[seat];
      tile.style.setProperty("--seat", seatColor(seat));
      tile.disabled = !moves.some((move) => "target" in move && move.target === seat);
      tile.ariaPressed = String(seat === (selected ?? own?.prey ?? own?.pick));
      tile.ariaDescription = shared.alive[seat] ? null : "dead";
      tile.classList.toggle("dead", !shared.alive[seat]);
      tile.replaceChildren(
        face,
        h("b", {}, seatName(match, seat, TILE_LETTERS)),
        h("small", {}, note.filter(Boolean).join(" · ")),
        h("span", "marks", ...claimsAbout(match, seat), ...fingersAt(match, seat)),
      );
    }

    function draw() {
      const { phase, day, claims, news: story } = match.view!.shared;
      const role = roleOf(match);
      const latest = story.at(-1);
      news.textContent = latest?.day === day ? newsOf(match, latest) : "";
      const claim = claims.at(-1);
      const words = claim?.day === day ? claimOf(match, claim) : "";
      if (words && words !== claimed.textContent) page.announce(words);
      claimed.textContent = words;
      if (title.textContent !== titleOf(match)) {
        title.textContent = titleOf(match);
        selected = undefined;
        page.announce(`${title.textContent}. ${news.textContent} ${hintOf(match)}`);
        const [pitch, slideTo] = phase === "night" ? [260, 390] : [523, 659];
        playSound({ pitch, slideTo, ms: phase === "night" ? 900 : 200, volume: 0.08 });
      }
      root.dataset.phase = phase;
      me.replaceChildren(...(role ? [iconOf(role), `You are ${ROLES[role].name}`] : []));
      hint.textContent = hintOf(match);
      const moves = match.moves();
      for (const seat of tiles.keys()) drawTile(seat, moves);
      const choices = moves.filter(
        (move) => ("target" in move ? move.target : undefined) === selected,
      );
      const key = JSON.stringify([phase, choices]);
      if (key !== offered) actions.replaceChildren(...choices.map(button));
      offered = key;
    }

    draw();
    return { destroy: match.onChange(draw) };
  },
} satisfies GameView<typeof rules>;
