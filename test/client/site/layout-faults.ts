/**
 * Runs in the page. Says which of the controls, and of the `essential` things beside them, are cut
 * off or lie under something else. What can be scrolled into sight is not cut off, unless it is in
 * a game's own view, which the generic one is not. A toast may lie over anything but a view's controls.
 */
export function layoutFaults(essential: string): string[] {
  const CONTROLS = "button, a[href], input, select, textarea, summary, [data-cell]";
  const SLACK_PX = 1.5;
  const faults = new Set<string>();
  const nameOf = (element: Element) =>
    `${element.localName}.${element.className} "${(element.ariaLabel ?? element.textContent).slice(0, 20)}"`;

  function paints(element: Element) {
    if (!element.checkVisibility({ opacityProperty: true })) return false;
    const { backgroundColor, backgroundImage } = getComputedStyle(element);
    const hasText = [...element.childNodes].some(
      (node) => node instanceof Text && node.data.trim(),
    );
    return hasText || backgroundImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)";
  }

  /** Scrolls what a person could scroll, and returns what still clips the element. */
  function clipperOf(element: Element): string | undefined {
    for (let box = element.parentElement; box; box = box.parentElement) {
      const isPage = box === document.documentElement;
      const style = getComputedStyle(box);
      const outer = isPage
        ? new DOMRect(0, 0, innerWidth, innerHeight)
        : box.getBoundingClientRect();
      for (const [overflow, from, to, offset] of [
        [isPage ? "hidden" : style.overflowX, "left", "right", "scrollLeft"],
        [isPage ? "auto" : style.overflowY, "top", "bottom", "scrollTop"],
      ] as const) {
        if (overflow === "visible") continue;
        const excess = () => {
          const inner = element.getBoundingClientRect();
          return Math.min(0, inner[from] - outer[from]) || Math.max(0, inner[to] - outer[to]);
        };
        // Nothing shows that a box within a view scrolls, unless it is a list that says so.
        const isPlainBox = box.closest(".game-view") && !box.matches("[tabindex], .generic-view *");
        const mayScroll = isPage
          ? !element.closest(".table") || element.matches(".generic-view *")
          : !isPlainBox;
        if (mayScroll && /auto|scroll/.test(overflow)) box[offset] += excess();
        if (Math.abs(excess()) > SLACK_PX) return isPage ? "the window" : nameOf(box);
      }
    }
    return undefined;
  }

  function coverOf(element: Element): Element | undefined {
    const { left, top, width, height } = element.getClientRects()[0];
    const passing = element.matches(`.table :is(${CONTROLS})`)
      ? ".bj-confetti"
      : ".toasts, .bj-confetti";
    const isFanned = (other: Element) =>
      element.matches(".hand > .card") && other.closest(".hand > .card");
    const shares = [0.1, 0.3, 0.5, 0.7, 0.9];
    for (const [x, y] of shares.flatMap((x) => shares.map((y) => [x, y]))) {
      const stack = document.elementsFromPoint(left + x * width, top + y * height);
      const above = stack.slice(0, Math.max(0, stack.indexOf(element)));
      const cover = above.find(
        (other) =>
          !element.contains(other) && !isFanned(other) && !other.closest(passing) && paints(other),
      );
      if (cover) return cover;
    }
    return undefined;
  }

  // A panel that lets presses through still hides what is under it.
  const solid = new CSSStyleSheet();
  solid.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets = [solid];
  scrollTo(0, 0);
  for (const element of document.querySelectorAll(`${CONTROLS}, ${essential}`)) {
    if (!element.checkVisibility({ visibilityProperty: true }) || element.closest(".sr-only"))
      continue;
    if (element.closest(".table")) scrollTo(0, 0);
    const { width, height } = element.getBoundingClientRect();
    const clipper = clipperOf(element);
    const cover = !clipper && coverOf(element);
    if (clipper) faults.add(`${nameOf(element)} is cut off by ${clipper}`);
    else if (cover) faults.add(`${nameOf(element)} is covered by ${nameOf(cover)}`);
    else if (Math.min(width, height) < 12) faults.add(`${nameOf(element)} is ${width}×${height}`);
    else if (
      element.scrollWidth > element.clientWidth + 2 &&
      element.matches("button, .toasts p, .call")
    ) {
      faults.add(`${nameOf(element)} is too narrow for its text`);
    }
  }
  document.adoptedStyleSheets = [];
  for (const scrolled of document.querySelectorAll("*")) scrolled.scrollTo(0, 0);
  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  return [...faults];
}
