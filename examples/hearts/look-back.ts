import { h } from "roomwright/client";

/** A button that shows what has just left the table, for as long as the player likes. */
export function createLookBack() {
  const panel = h("div", { className: "past", hidden: true });
  const button = h("button", { className: "look-back", hidden: true });

  function show(shown: boolean) {
    panel.hidden = !shown;
    button.ariaExpanded = String(shown);
  }
  button.onclick = () => show(button.ariaExpanded !== "true");

  return {
    button,
    panel,
    /** With no label, there is nothing to look back at. */
    keep(label: string, ...content: Node[]) {
      button.textContent = label;
      button.hidden = label === "";
      panel.replaceChildren(...content);
      show(false);
    },
  };
}
