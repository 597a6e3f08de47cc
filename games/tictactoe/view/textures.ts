import { CanvasTexture, Color, SRGBColorSpace } from "three";
import type { Seat } from "roomwright";
import { h, seatColor, seatSymbol } from "roomwright/client";

const PIXELS = 256;
const INK = "#14161c";

/** Paints in a square from −1 to 1. */
function painted(paint: (pen: CanvasRenderingContext2D) => void): CanvasTexture {
  const canvas = h("canvas", { width: PIXELS, height: PIXELS });
  const pen = canvas.getContext("2d")!;
  pen.setTransform(PIXELS / 2, 0, 0, PIXELS / 2, PIXELS / 2, PIXELS / 2);
  paint(pen);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

function shine(pen: CanvasRenderingContext2D, [x, y, radius]: number[], stops: string[]): void {
  const gradient = pen.createRadialGradient(x, y, 0, x, y, radius);
  stops.forEach((color, i) => gradient.addColorStop(i / (stops.length - 1), color));
  pen.fillStyle = gradient;
  pen.fillRect(-1, -1, 2, 2);
}

/** A lit ball with the seat's symbol. As a matcap it needs no lights, and always faces the eye. */
export function markTexture(seat: Seat): CanvasTexture {
  const mixed = (other: string, share: number): string =>
    new Color(seatColor(seat)).lerp(new Color(other), share).getStyle();
  return painted((pen) => {
    const shades = [mixed("#fff", 0.3), seatColor(seat), mixed("#000", 0.35), mixed("#000", 0.85)];
    shine(pen, [-0.35, -0.4, 1.6], shades);
    shine(pen, [0.55, 0.85, 0.6], ["#ffffff40", "#ffffff00"]);
    shine(pen, [-0.42, -0.5, 0.3], ["#ffffffe0", "#ffffff40", "#ffffff00"]);
    pen.resetTransform();
    pen.font = `${0.42 * PIXELS}px sans-serif`;
    pen.textAlign = "center";
    pen.fillStyle = `${INK}c0`;
    const symbol = seatSymbol(seat);
    const { actualBoundingBoxAscent: up, actualBoundingBoxDescent: down } = pen.measureText(symbol);
    pen.fillText(symbol, PIXELS / 2, (PIXELS + up - down) / 2);
  });
}

/** Clear in the middle and dense at the rim, like a soap bubble. */
export function bubbleTexture(): CanvasTexture {
  return painted((pen) => {
    shine(pen, [0, 0, 1], ["#999", "#999", "#aaa", "#ccc", "#fff"]);
    shine(pen, [-0.42, -0.5, 0.3], ["#fff", "#ffffff00"]);
  });
}

/** White with dark edges, so that it shows on any background. */
export function ringTexture(): CanvasTexture {
  return painted((pen) => {
    pen.arc(0, 0, 0.86, 0, 2 * Math.PI);
    pen.strokeStyle = `${INK}b0`;
    pen.lineWidth = 0.17;
    pen.stroke();
    pen.strokeStyle = "#fff";
    pen.lineWidth = 0.09;
    pen.stroke();
  });
}
