import { h } from "roomwright/client";

export function button(className: string, text: string, press: () => void): HTMLButtonElement {
  const made = h("button", className, text);
  made.type = "button";
  made.addEventListener("click", () => {
    if (isUsable(made)) press();
  });
  return made;
}

/** Unlike `disabled`, this lets a button keep the focus from one turn to the next. */
export function setUsable(target: HTMLElement, usable: boolean): void {
  target.setAttribute("aria-disabled", String(!usable));
}

function isUsable(target: HTMLElement): boolean {
  return target.getAttribute("aria-disabled") !== "true" && !target.closest("[hidden]");
}
