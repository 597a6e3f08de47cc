import { TICKS_PER_SECOND } from "roomwright";
import { distanceBetween } from "../rules/geometry.ts";
import type { WolfRules } from "../rules/rules.ts";
import { PLAYER_HEALTH } from "../rules/tuning.ts";
import type { Shared } from "../rules/world.ts";
import { seatName, type ShownMatch } from "roomwright/client";
import { part, setText } from "./dom.ts";
import { createMinimap } from "./draw/minimap.ts";
import { cssColor, PLAYER_COLORS } from "./draw/palette.ts";
import type { Scene } from "./draw/scene.ts";

interface Hud {
  readonly viewButton: HTMLButtonElement;
  /** `hint` says how to play, for a player who has yet to. `turning` is for the minimap. */
  draw(scene: Scene, deltaMs: number, hint: string, turning: boolean): void;
}

const HURT_MS = 450;
const MARK_MS = 220;
const PING_EVERY_MS = 500;

export function createHud(root: HTMLElement, match: ShownMatch<WolfRules>): Hud {
  const hud = part(root, "div", "hud");
  const wound = part(hud, "div", "wound");
  const bearing = part(hud, "div", "bearing");
  const sights = part(hud, "div", "sights");
  const mark = part(hud, "div", "mark");
  const tally = part(hud, "div", "tally");
  const kills = figure(tally, "kills", "Kills");
  const enemies = figure(tally, "enemies", "Enemies");
  const team = part(hud, "ul", "team");
  const corner = part(hud, "div", "corner");
  const drawMinimap = createMinimap(corner, match.view!.fixed);
  const viewButton = part(corner, "button", "switch");
  const ping = part(corner, "div", "ping");
  const vitals = part(hud, "div", "vitals");
  const health = figure(vitals, "health", "Health");
  const healthBar = part(vitals, "div", "bar");
  const bullet = part(vitals, "div", "bullet");
  const banner = part(hud, "div", "banner");
  const epitaph = part(hud, "div", "epitaph");
  epitaph.hidden = true;
  const [finalKills, finalTime] = [part(epitaph, "strong", "final"), part(epitaph, "div", "time")];
  let [hurt, marked, sincePingMs] = [0, 0, PING_EVERY_MS];
  let listed = "";

  function showEpitaph({ tick, kills }: Shared): void {
    const seconds = Math.floor(tick / TICKS_PER_SECOND);
    const time = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    setText(finalKills, `${kills} ${kills === 1 ? "kill" : "kills"}`);
    setText(finalTime, `Held out for ${time}`);
  }

  function listTeam({ players }: Scene): void {
    const rows = players.length > 1 ? players : [];
    const key = JSON.stringify(rows.map((row) => [row.name, row.color, row.health, row.kills]));
    if (key === listed) return;
    listed = key;
    team.replaceChildren();
    for (const player of rows) {
      const row = part(team, "li", player.health > 0 ? "mate" : "mate wolf-down");
      row.style.setProperty("--tint", cssColor(PLAYER_COLORS[player.color]));
      part(row, "span", "name", player.name);
      part(row, "span", "score", player.health > 0 ? `${player.kills}` : `dead · ${player.kills}`);
      part(row, "div", "bar").style.setProperty("--full", `${player.health / PLAYER_HEALTH}`);
    }
  }

  function showFeedback({ cues, eyes, enemies: all }: Scene, deltaMs: number): void {
    hurt = Math.max(0, hurt - deltaMs / HURT_MS);
    marked = Math.max(0, marked - deltaMs / MARK_MS);
    for (const { type, seat } of cues) {
      if (!eyes || seat !== eyes.seat) continue;
      if (type === "hit" || type === "kill") {
        marked = 1;
        mark.classList.toggle("wolf-fatal", type === "kill");
      }
      if (type !== "hurt" && type !== "down") continue;
      hurt = 1;
      const [biter] = all.toSorted((a, b) => distanceBetween(a, eyes) - distanceBetween(b, eyes));
      if (!biter) continue;
      bearing.style.rotate = `${Math.atan2(biter.y - eyes.y, biter.x - eyes.x) - eyes.heading}rad`;
    }
    wound.style.opacity = bearing.style.opacity = hurt.toFixed(2);
    mark.style.opacity = marked.toFixed(2);
  }

  return {
    viewButton,
    draw(scene, deltaMs, hint, turning) {
      const { eyes, readiness } = scene;
      setText(kills, `${scene.kills}`);
      setText(enemies, `${scene.enemyCount}`);
      vitals.hidden = !eyes?.health;
      sights.hidden = !eyes?.health;
      if (eyes) {
        setText(health, `${eyes.health}`);
        vitals.style.setProperty("--tint", cssColor(PLAYER_COLORS[eyes.color]));
        vitals.classList.toggle("wolf-low", eyes.health <= PLAYER_HEALTH / 4);
        healthBar.style.setProperty("--full", `${eyes.health / PLAYER_HEALTH}`);
        setText(bullet, readiness < 1 ? "Bullet out" : "Bullet ready");
        hud.classList.toggle("wolf-ready", readiness === 1);
        sights.style.setProperty("--full", readiness.toFixed(2));
      }
      if ((sincePingMs += deltaMs) >= PING_EVERY_MS) {
        sincePingMs = 0;
        const ms = scene.playing ? match.inputs?.roundTripMs : undefined;
        setText(ping, ms ? `Ping ${Math.round(ms)} ms` : "");
      }
      const press = root.classList.contains("wolf-touch") ? "tap" : "click";
      setText(banner, scene.playing ? hint : watching(scene, match, press));
      epitaph.hidden = match.phase !== "over";
      if (!epitaph.hidden) showEpitaph(match.view!.shared);
      listTeam(scene);
      showFeedback(scene, deltaMs);
      drawMinimap(scene, turning);
    },
  };
}

function figure(parent: HTMLElement, name: string, label: string): HTMLElement {
  const box = part(parent, "div", "figure");
  part(box, "span", "label", label);
  return part(box, "strong", name);
}

function watching({ eyes, players }: Scene, match: ShownMatch<WolfRules>, press: string): string {
  if (!eyes?.health || eyes.seat === match.seat || match.phase === "over") return "";
  const dead = players.some(({ seat }) => seat === match.seat) && match.live;
  const others = players.filter(({ health }) => health > 0).length > 1;
  return `${dead ? "You are dead. " : ""}Watching ${seatName(match, eyes.seat)}${others ? ` · ${press} for the next` : ""}`;
}
