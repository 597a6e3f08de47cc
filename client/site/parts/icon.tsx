import type { VNode } from "preact";
import { brand } from "../shell/brand.ts";

const SPEAKER = "M4 9.5v5h3.5L12 18.5v-13L7.5 9.5z";

/** Strokes on a grid of 24. */
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bolt: "M13 3L5 14h6l-1 7 8-11h-6z",
  bot: "M5 8h14v11H5zM12 8V4M9.5 12.5v2M14.5 12.5v2M2 12v3M22 12v3",
  check: "M5 12.5l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  crown: "M4 18L3 7l5.5 4L12 5l3.5 6L21 7l-1 11z",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  equal: "M5 9h14M5 15h14",
  first: "M6 5v14M18 5l-7 7 7 7",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  forward: "M9 5l7 7-7 7",
  friends:
    "M9 5a3.2 3.2 0 100 6.4A3.2 3.2 0 009 5M3 20c0-7 12-7 12 0M16 5.5c3 .8 3 4.7 0 5.5M18 15c2 .8 3 2.5 3 5",
  help: "M8.5 8.5c0-5 7.5-4.5 7 0c-.3 2.5-3.5 2.5-3.5 6M12 19v.2",
  last: "M18 5v14M6 5l7 7-7 7",
  link: "M9.5 14.5l5-5M11 6.5l1.5-1.5a4.5 4.5 0 016.5 6.5L17.5 13M13 17.5L11.5 19A4.5 4.5 0 015 12.5L6.5 11",
  menu: "M4 7h16M4 12h16M4 17h16",
  moon: "M20 14.5A8.5 8.5 0 119.5 4 7 7 0 0020 14.5z",
  muted: `${SPEAKER}M16 9.5l5 5M21 9.5l-5 5`,
  pause: "M8 5v14M16 5v14",
  pencil: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  person: "M12 4a3.6 3.6 0 100 7.2A3.6 3.6 0 0012 4M5 20c0-7.5 14-7.5 14 0",
  play: "M7 4.5v15L19.5 12z",
  again: "M5 5v5h5M5.5 10A7.2 7.2 0 115 14.5",
  screen: "M3 5h18v11H3zM8 20h8M12 16v4",
  send: "M12 19V5M6 11l6-6 6 6",
  shield: "M12 3l8 3c0 8-2 12-8 15C6 18 4 14 4 6zM9 11.5l2.2 2.2L15 10",
  sound: `${SPEAKER}M15.5 9c1.5 1.5 1.5 4.5 0 6M18.5 6c3.3 3 3.3 9 0 12`,
  undo: "M9 4L4 9l5 5M4 9h10.5a5.5 5.5 0 010 11H10",
  sun: "M12 8a4 4 0 100 8 4 4 0 000-8M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick(event: MouseEvent): void;
  disabled?: boolean;
}

export function IconButton({ icon, label, onClick, disabled }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="icon-button"
      aria-label={label}
      title={label}
      onClick={onClick}
      disabled={disabled}
    >
      <Icon name={icon} />
    </button>
  );
}

/** The site's mark: its author's logo, or a pawn in a lit doorway. */
export function Doorway({ empty = false }: { empty?: boolean }): VNode {
  if (brand.logo) return <img class="doorway" src={brand.logo} alt="" />;
  return (
    <svg class={empty ? "doorway empty" : "doorway"} viewBox="0 0 32 32" aria-hidden="true">
      <path d="M3 32V13a13 13 0 0 1 26 0v19z" />
      <g>
        <circle cx="16" cy="14" r="4.5" />
        <path d="M9.5 32c.5-5 4-8 4.5-15h4c.5 7 4 10 4.5 15z" />
      </g>
    </svg>
  );
}
