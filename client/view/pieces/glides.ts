// Each piece is drawn where it belongs, and an animation that is added to its own styles brings it
// there from where it was. View transitions would take no input meanwhile, nor run two at once.
import { prefersReducedMotion } from "../look.ts";
import { keyOfId, piecesIn, type Drawn, type Placed } from "./piece.ts";

const GLIDE_MS = 320;
/** Pieces that come from a pile leave it one after another. */
const DEAL_MS = 40;
const MAX_DEAL_MS = 600;
const NEAR_PX = 0.5;
const PROBE_PX = 100;
const ON_TOP = { zIndex: [1000, 1000] };

export interface Point {
  x: number;
  y: number;
}

/** Its point is its middle, from the root's corner. */
interface Box extends Point {
  width: number;
  height: number;
}

interface Flight {
  placed: Placed;
  /** Where the piece is with no animation. */
  home: Box;
  animations: Animation[];
  /** In the first half of a flip, it still shows its other side. */
  isTurning?: boolean;
  /** For a piece that is held, and so does not land by itself. */
  carry?: (to: Point) => void;
}

export interface Glides {
  /** Notes where all is. The function that it returns sets off what has moved since. */
  measure(): () => void;
  /** Resolves once all that is under way has landed. */
  settled(): Promise<void>;
  /** Puts a piece's middle at a point of the window, until it is released or drawn elsewhere. */
  hold(placed: Placed, at: Point): void;
  release(key: string): void;
}

function isNear(a: Point, b: Point): boolean {
  return Math.hypot(a.x - b.x, a.y - b.y) < NEAR_PX;
}

/** From a way on the screen to the element's `translate`, under any `viewBox`, turn or scale. */
function translatorOf(element: Drawn): (x: number, y: number) => string {
  const rest = element.getBoundingClientRect();
  const [a, b, c, d] = [`${PROBE_PX}px 0`, `0 ${PROBE_PX}px`].flatMap((step) => {
    const probe = element.animate({ translate: [step, step] }, { duration: 1, composite: "add" });
    const { x, y } = element.getBoundingClientRect();
    probe.cancel();
    return [(x - rest.x) / PROBE_PX, (y - rest.y) / PROBE_PX];
  });
  const area = a * d - b * c || Infinity;
  return (x, y) => `${(d * x - c * y) / area}px ${(a * y - b * x) / area}px`;
}

/** How much larger it was, if it had the same shape. */
function scaleBetween(from: Box, to: Box): number {
  const scale = from.height / to.height;
  return Math.abs(from.width / to.width / scale - 1) < 0.25 ? scale : 1;
}

function aim({ animations }: Flight, element: Drawn | null): void {
  for (const { effect } of animations) (effect as KeyframeEffect).target = element;
}

function showSide({ placed: { element, faceDown = false }, isTurning = false }: Flight): void {
  element.toggleAttribute("data-face-down", faceDown !== isTurning);
}

export function createGlides(root: Element): Glides {
  const flights = new Map<string, Flight>();

  function boxOf(element: Element): Box {
    const corner = root.getBoundingClientRect();
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2 - corner.x, y: y + height / 2 - corner.y, width, height };
  }

  function look(): Map<string, { placed: Placed; box: Box }> {
    const shown = piecesIn(root).filter(
      ({ id, element }) => id !== undefined && element.getClientRects().length > 0,
    );
    return new Map(shown.map((placed) => [placed.key, { placed, box: boxOf(placed.element) }]));
  }

  function end(flight: Flight): void {
    if (flights.get(flight.placed.key) !== flight) return;
    flights.delete(flight.placed.key);
    for (const animation of flight.animations) animation.cancel();
    if (flight.isTurning) showSide({ ...flight, isTurning: false });
  }

  function launch(flight: Flight, origin: Box, flips: boolean, delay: number): void {
    const { element, key } = flight.placed;
    // Not its home: a piece that lies on one in flight is carried along.
    const at = boxOf(element);
    // A shape in SVG would be scaled about the picture's corner.
    const isShape = element instanceof SVGElement && element.ownerSVGElement !== null;
    const scale = isShape ? 1 : scaleBetween(origin, at);
    if (isNear(origin, at) && Math.abs(scale - 1) < 0.02 && !flips) return;
    const [x, y] = [origin.x - at.x, origin.y - at.y];
    const timing = { duration: GLIDE_MS, delay, fill: "backwards" } as const;
    const way = { translate: [translatorOf(element)(x, y), "0px 0px"], scale: [scale, 1] };
    const glide = element.animate(way, { ...timing, easing: "ease-out", composite: "add" });
    glide.onfinish = () => end(flight);
    flight.animations.push(glide);
    // One that only makes room in a fan keeps its place among its neighbours.
    if (Math.hypot(x, y) > at.width) flight.animations.push(element.animate(ON_TOP, timing));
    if (flips && !isShape) {
      const half = { ...timing, duration: GLIDE_MS / 2, composite: "add" } as const;
      const closing = element.animate({ scale: ["1 1", "0 1"] }, half);
      const opening = { ...half, delay: delay + GLIDE_MS / 2, fill: "none" } as const;
      flight.animations.push(closing, element.animate({ scale: ["0 1", "1 1"] }, opening));
      closing.onfinish = () => showSide(Object.assign(flight, { isTurning: false }));
      showSide(Object.assign(flight, { isTurning: true }));
    }
    flights.set(key, flight);
  }

  function measure(): () => void {
    const before = look();
    return () => {
      for (const flight of flights.values()) aim(flight, null);
      const after = look();
      // A flight goes on through a drawing that leaves its end alone, also in a new element.
      for (const [key, flight] of flights) {
        const now = after.get(key);
        const hasSameSide = !now?.placed.faceDown === !flight.placed.faceDown;
        flight.placed = now?.placed ?? flight.placed;
        if (now && hasSameSide && isNear(now.box, flight.home)) {
          aim(flight, now.placed.element);
          showSide(flight);
        } else end(flight);
      }
      if (prefersReducedMotion() || document.hidden) return;
      let dealt = 0;
      for (const [key, { placed, box }] of after) {
        const pile = placed.from === undefined ? undefined : before.get(keyOfId(placed.from));
        const origin = before.get(key) ?? pile;
        if (!origin || flights.has(key)) continue;
        const isDealt = !before.has(key);
        launch(
          { placed, home: box, animations: [] },
          isDealt ? { ...box, x: origin.box.x, y: origin.box.y } : origin.box,
          !origin.placed.faceDown !== !placed.faceDown,
          isDealt ? Math.min(DEAL_MS * dealt++, MAX_DEAL_MS) : 0,
        );
      }
    };
  }

  function lift(placed: Placed): Flight {
    const { element, key } = placed;
    if (flights.has(key)) end(flights.get(key)!);
    const [home, translate] = [boxOf(element), translatorOf(element)];
    const lasting = { duration: 1, iterations: Infinity };
    const offset = element.animate(null, { ...lasting, composite: "add" });
    function carry({ x, y }: Point): void {
      const corner = root.getBoundingClientRect();
      const way = translate(x - corner.x - home.x, y - corner.y - home.y);
      (offset.effect as KeyframeEffect).setKeyframes({ translate: [way, way] });
    }
    const flight = { placed, home, animations: [offset, element.animate(ON_TOP, lasting)], carry };
    flights.set(key, flight);
    return flight;
  }

  return {
    measure,
    async settled() {
      const landing = [...flights.values()].filter(({ carry }) => !carry);
      await Promise.allSettled(landing.map(({ animations }) => animations[0].finished));
    },
    hold: (placed, at) => (flights.get(placed.key)?.carry ?? lift(placed).carry!)(at),
    release(key) {
      const flight = flights.get(key);
      if (!flight?.carry) return;
      const play = measure();
      end(flight);
      play();
    },
  };
}
