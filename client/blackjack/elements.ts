type Tags = HTMLElementTagNameMap;

/** Strings become text nodes, never markup. */
export function element<Tag extends keyof Tags>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): Tags[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, text: string, press: () => void): HTMLButtonElement {
  const made = element("button", className, text);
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
