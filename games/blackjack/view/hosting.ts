import { encode } from "uqr";
import { MAX_PLAYERS } from "../rules/rules.ts";
import { h, isForThePage, type Page } from "roomwright/client";
import { button, setUsable } from "./buttons.ts";
import { commitmentText, type Match, type Screen } from "./moment.ts";
import { markOf } from "./phone.ts";

/** Blank modules around a QR code, without which a camera may not find it. */
const QUIET_ZONE = 3;

/** What only the screen that hosts without a seat has: the invitation, the start and the restart. */
export function mountHosting(parent: HTMLElement, match: Match, page: Page): Screen {
  async function ask(request: Promise<string | undefined> | undefined): Promise<void> {
    const refusal = await request;
    if (refusal !== undefined) page.toast(refusal);
  }

  const start = button("bj-button bj-start", "Start", () => void ask(match.hosting?.start()));
  start.setAttribute("aria-keyshortcuts", "Space");
  const addBot = button("bj-button", "Add a bot", () => {
    // Or else the next Space would add another.
    start.focus();
    void ask(match.hosting?.addBot());
  });
  const invitation = h("div", "bj-invitation");
  const code = h("div", "bj-code");
  const note = h("p", "bj-note");
  const names = h("ul", "bj-names");
  names.setAttribute("aria-label", "Players");
  const actions = h("div", "bj-actions", start, addBot);
  const words = h(
    "div",
    "bj-words",
    h("h2", "", "Blackjack"),
    invitation,
    actions,
    names,
    note,
    h("p", "bj-note", `Anyone can check the shuffle. ${commitmentText(match)}`),
  );
  const lobby = h("div", "bj-lobby", code, words);

  const question = h("p", "", "End this match and take everyone back to the lobby?");
  const confirm = button("bj-button bj-start", "End the match", () => {
    dialog.close();
    void ask(match.hosting?.rematch());
  });
  const cancel = button("bj-button", "Keep playing", () => dialog.close());
  const keys = h("p", "bj-note", "Space ends it. Escape keeps playing.");
  const answers = h("div", "bj-actions", confirm, cancel);
  const dialog = h("dialog", "bj-dialog", question, answers, keys);
  dialog.setAttribute("aria-label", "End this match?");
  const restart = button("bj-button bj-restart", "New match", () => {
    restart.blur();
    if (match.phase === "over") void ask(match.hosting?.rematch());
    else dialog.showModal();
  });
  restart.setAttribute("aria-keyshortcuts", "Space");
  const smallCode = h("div", "bj-code");
  const corner = h("div", "bj-corner", smallCode, restart);
  parent.append(lobby, corner, dialog);

  let invited: string | undefined;
  function drawInvitation(): void {
    const { url, reachable } = page.invitation;
    if (url === invited) return;
    invited = url;
    code.hidden = !reachable;
    const link = h("a", "bj-link", url.replace(/^http:\/\//, ""));
    Object.assign(link, { href: url, target: "_blank" });
    if (reachable) {
      code.replaceChildren(qrCode(url));
      smallCode.replaceChildren(qrCode(url));
      invitation.replaceChildren(h("p", "", "Scan the code with your phone, or open"), link);
      return;
    }
    const flag = h("code", "", "--host 0.0.0.0");
    invitation.replaceChildren(
      h("p", "", "Phones cannot reach this server. Restart it with ", flag, " for a QR code."),
      h("p", "", "Other windows on this computer can join at"),
      link,
    );
  }

  let listed = "";
  function drawNames(): void {
    const key = JSON.stringify(match.seats.map(({ player, name }) => [player, name]));
    if (key === listed) return;
    listed = key;
    const rows = match.seats.map(({ name }, seat) => {
      const remove = h("button", "bj-remove", markOf(seat), h("bdi", "", name), "✕");
      Object.assign(remove, {
        type: "button",
        ariaLabel: `Remove ${name}`,
        title: `Remove ${name}`,
      });
      remove.addEventListener("click", ({ detail }) => {
        start.focus();
        // By the second click of two, the next name has moved up under the pointer.
        if (detail < 2) void ask(match.hosting?.removeSeat(seat));
      });
      return h("li", "", remove);
    });
    names.replaceChildren(...rows);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.key !== " ") return;
    // A held key must not answer the question that it has just raised.
    if (event.repeat && dialog.open) event.preventDefault();
    if (event.repeat || isForThePage(event)) return;
    event.preventDefault();
    (match.phase === "lobby" ? start : restart).click();
  }
  addEventListener("keydown", onKey);

  return {
    draw() {
      const { phase, seats, options } = match;
      drawInvitation();
      lobby.hidden = phase !== "lobby";
      corner.hidden = phase === "lobby";
      smallCode.hidden = code.hidden || phase === "over";
      if (phase === "over") dialog.close();
      if (phase !== "lobby") return;
      setUsable(start, seats.length > 0);
      setUsable(addBot, seats.length < MAX_PLAYERS);
      drawNames();
      const rules = options.rules === "casino" ? "Casino rules" : "Party rules";
      const rounds = `${options.rounds} ${options.rounds === 1 ? "round" : "rounds"}`;
      const next = seats.length > 0 ? "Press Space to start" : "Waiting for players";
      note.textContent = `${rules} · ${rounds} · ${next}`;
    },
    destroy() {
      removeEventListener("keydown", onKey);
      for (const each of [lobby, corner, dialog]) each.remove();
    },
  };
}

/** A pixel for each module. The style sheet scales it up without smoothing. */
function qrCode(url: string): HTMLCanvasElement {
  const { data, size } = encode(url, { border: QUIET_ZONE, ecc: "M" });
  const canvas = h("canvas", { width: size, height: size });
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `QR code for ${url}`);
  const pen = canvas.getContext("2d")!;
  data.forEach((row, y) =>
    row.forEach((isDark, x) => {
      pen.fillStyle = isDark ? "#000" : "#fff";
      pen.fillRect(x, y, 1, 1);
    }),
  );
  return canvas;
}
