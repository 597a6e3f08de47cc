import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  label: string;
  /** It starts at its end, and stays there as it grows. */
  isLog?: boolean;
  children: ComponentChildren;
}

/** A box that shows an arrow at each edge beyond which it has more. Many systems draw no scroll bar. */
export function Scroller({ label, isLog = false, children }: Props): VNode {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = frame.current!.firstElementChild!;
    const content = box.firstElementChild!;
    function look(): void {
      const [outer, inner] = [box.getBoundingClientRect(), content.getBoundingClientRect()];
      frame.current?.toggleAttribute("data-above", inner.top < outer.top - 2);
      frame.current?.toggleAttribute("data-below", inner.bottom > outer.bottom + 2);
    }
    const sizes = new ResizeObserver(look);
    sizes.observe(box);
    sizes.observe(content);
    box.addEventListener("scroll", look);
    return () => sizes.disconnect();
  }, []);
  return (
    <div class="scroller" ref={frame}>
      <div role={isLog ? "log" : "group"} aria-label={label} tabIndex={0}>
        <div>{children}</div>
      </div>
    </div>
  );
}
