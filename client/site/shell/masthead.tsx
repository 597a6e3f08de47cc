import type { VNode } from "preact";
import { useCell } from "../data/cell.ts";
import { Doorway, IconButton } from "../parts/icon.tsx";
import { identity } from "../identity/identity.ts";
import { brand } from "./brand.ts";
import { chosenTheme, muted, theme } from "./preferences.ts";

export function Masthead(): VNode {
  const guest = useCell(identity);
  const silent = useCell(muted);
  const dark = useCell(theme) === "dark";
  return (
    <div class="masthead">
      <a class="brand" href="./">
        <Doorway />
        <span>{brand.name}</span>
      </a>
      {guest && !brand.standalone && (
        <a class="me" href={`p/${guest.id}`} title="Your ratings and matches">
          <bdi>{guest.name}</bdi>
        </a>
      )}
      <IconButton
        icon={silent ? "muted" : "sound"}
        label={silent ? "Turn sound on" : "Turn sound off"}
        onClick={() => muted.set(!silent)}
      />
      <IconButton
        icon={dark ? "sun" : "moon"}
        label={dark ? "Use the light theme" : "Use the dark theme"}
        onClick={() => chosenTheme.set(dark ? "light" : "dark")}
      />
    </div>
  );
}
