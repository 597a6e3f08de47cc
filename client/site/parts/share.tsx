import type { VNode } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { encode } from "uqr";
import { Icon } from "./icon.tsx";

export function QrCode({ url }: { url: string }): VNode {
  const { size, path } = useMemo(() => {
    const { size, data } = encode(url, { border: 3 });
    const squares = data.flatMap((row, y) => row.map((on, x) => (on ? `M${x} ${y}h1v1h-1z` : "")));
    return { size, path: squares.join("") };
  }, [url]);
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label="The link as a QR code">
      <path d={path} />
    </svg>
  );
}

/** A link to read or copy. */
export function LinkField({ url, label }: { url: string; label: string }): VNode {
  const field = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<string>();
  async function copy(): Promise<void> {
    field.current!.select();
    try {
      await navigator.clipboard.writeText(url);
    } catch {
      // Over plain HTTP there is no `clipboard`. If this fails too, the link stays selected.
      if (!document.execCommand("copy")) return;
    }
    setCopied(url);
  }
  return (
    <div class="joined">
      <input
        ref={field}
        readOnly
        value={url}
        aria-label={label}
        onFocus={() => field.current!.select()}
      />
      <button type="button" class="button" onClick={() => void copy()} aria-live="polite">
        <Icon name={copied === url ? "check" : "link"} />
        {copied === url ? "Copied" : "Copy"}
      </button>
    </div>
  );
}

export function OnlyThisComputer(): VNode {
  return (
    <p class="hint">
      This link works only on this computer. For other devices, start the server with{" "}
      <code>--host 0.0.0.0</code>.
    </p>
  );
}
