import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../rules/text/refusal.ts";
import type { GameInfo } from "../../../schema/api.ts";
import { loadGame, loadView } from "../match/load-game.ts";
import { placeInWords } from "../text/wording.ts";

const PREVIEW_AFTER_MS = 250;

/** The game's own picture of the options, or its word on what is wrong with them. */
export function Preview({ game, options }: { game: GameInfo; options: object }): VNode {
  const element = useRef<HTMLDivElement>(null);
  const [{ fault, warnings }, setFindings] = useState<{ fault?: string; warnings?: string[] }>({});
  useEffect(() => {
    let wanted = true;
    async function draw(): Promise<void> {
      const view = await loadView(await loadGame(game));
      if (!wanted) return;
      element.current!.replaceChildren();
      const found = view.preview?.(element.current!, options);
      setFindings({ warnings: Array.isArray(found) ? found : [] });
    }
    const timer = setTimeout(() => {
      draw().catch((error: unknown) => setFindings({ fault: messageOf(error) }));
    }, PREVIEW_AFTER_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [JSON.stringify(options)]);
  // A map's picture has its place from the start, so that the buttons below it do not move.
  const isComing = game.maps.length > 0 && !fault && !warnings;
  return (
    <>
      <div ref={element} class="preview" aria-busy={isComing} data-view />
      {warnings?.map((warning) => (
        <p class="hint">{placeInWords(warning)}</p>
      ))}
      {fault && (
        <p class="refusal" role="alert">
          {placeInWords(fault)}
        </p>
      )}
    </>
  );
}
