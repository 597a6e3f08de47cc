import { Container, Sprite, Texture } from "pixi.js";
import { paintCard, type Face } from "./card-face.ts";
import type { Box } from "./layout.ts";

const TEXTURE_HEIGHT_PX = 420;
/** A card covers all but 1/e of its way in this time. */
const GLIDE_MS = 75;
const TURN_MS = 260;
const AT_REST = 0.3;

export interface PlacedCard {
  /** The same for as long as the card is on the table, wherever it moves. */
  key: string;
  face: Face;
  box: Box;
}

interface Moving {
  sprite: Sprite;
  at: Box;
  to: Box;
  face: Face;
  /** From 0, face down, to 1. */
  turned: number;
  isLeaving: boolean;
}

interface TableCards {
  root: Container;
  texture(face: Face): Texture;
  /** New cards come from the shoe and missing ones go to the tray, or else all snap into place. */
  place(cards: readonly PlacedCard[], path?: { shoe: Box; tray: Box }): void;
  /** Says whether any card is still moving. */
  step(deltaMs: number): boolean;
  destroy(): void;
}

export function createTableCards(): TableCards {
  const root = new Container({ sortableChildren: true });
  const textures = new Map<Face, Texture>();
  const placed = new Map<string, Moving>();
  const all = new Set<Moving>();

  function texture(face: Face): Texture {
    let made = textures.get(face);
    if (!made) {
      const resource = paintCard(face, TEXTURE_HEIGHT_PX);
      textures.set(face, (made = Texture.from({ resource, autoGenerateMipmaps: true }, true)));
    }
    return made;
  }

  function remove(card: Moving): void {
    all.delete(card);
    card.sprite.destroy();
  }

  return {
    root,
    texture,
    place(cards, path) {
      for (const [key, card] of placed) {
        if (cards.some((each) => each.key === key)) continue;
        placed.delete(key);
        if (path) Object.assign(card, { to: path.tray, isLeaving: true });
        else remove(card);
      }
      cards.forEach(({ key, face, box }, index) => {
        let card = placed.get(key);
        if (!card) {
          const sprite = root.addChild(new Sprite({ anchor: 0.5 }));
          const at = { ...(path?.shoe ?? box) };
          card = { sprite, at, to: box, face, turned: 0, isLeaving: false };
          placed.set(key, card);
          all.add(card);
        }
        if (card.face !== face) card.turned = 0;
        Object.assign(card, { face, to: box }, !path && { at: { ...box }, turned: 1 });
        card.sprite.zIndex = index;
      });
    },
    step(deltaMs) {
      const share = 1 - Math.exp(-deltaMs / GLIDE_MS);
      let isMoving = false;
      for (const card of all) {
        const { sprite, at, to, face } = card;
        let distance = 0;
        for (const key of ["x", "y", "width", "height"] as const) {
          at[key] += share * (to[key] - at[key]);
          distance += Math.abs(to[key] - at[key]);
        }
        card.turned = face === "back" ? 1 : Math.min(1, card.turned + deltaMs / TURN_MS);
        sprite.texture = texture(card.turned < 0.5 || card.isLeaving ? "back" : face);
        sprite.position.set(at.x, at.y);
        sprite.setSize(at.width * Math.abs(Math.cos(Math.PI * card.turned)), at.height);
        if (distance > AT_REST || card.turned < 1) isMoving = true;
        else if (card.isLeaving) remove(card);
      }
      return isMoving;
    },
    destroy() {
      for (const each of textures.values()) each.destroy(true);
    },
  };
}
