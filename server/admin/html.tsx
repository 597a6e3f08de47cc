/** @jsxImportSource preact */
import type { ComponentChildren } from "preact";
import { render } from "preact-render-to-string";

interface Document {
  title: string;
  /** Trusted: it is written as it is. */
  style: string;
  head: ComponentChildren;
  body: ComponentChildren;
}

export function htmlOf({ title, style, head, body }: Document): string {
  return `<!doctype html>${render(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        {head}
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: style }} />
      </head>
      <body>{body}</body>
    </html>,
  )}`;
}

const STYLE = `
  :root {
    color-scheme: light dark;
    --bg: light-dark(#f2f3ea, #0e1817); --surface: light-dark(#fdfdf8, #162422);
    --text: light-dark(#14231f, #edf1e6); --muted: light-dark(#52615a, #a2b3ab);
    --line: light-dark(#cfd5c4, #2e4440); --accent: light-dark(#0d6654, #ffc94d);
    --good: light-dark(#17692f, #76d894); --bad: light-dark(#b3261e, #ff9485);
  }
  * { box-sizing: border-box; }
  body { max-width: 60rem; margin: auto; padding: 1rem; background: var(--bg); color: var(--text);
    font: 1rem/1.45 system-ui, sans-serif; }
  header, form, .acts { display: flex; flex-wrap: wrap; gap: 0.5rem; align-items: center; }
  header { gap: 0.25rem 1.25rem; margin: 0.5rem 0 1.25rem; }
  h1 { margin: 0 auto 0 0; font-size: 1.4rem; letter-spacing: -0.02em; }
  h1 a { color: inherit; text-decoration: none; }
  h2 { margin: 0 0 0.75rem; font-size: 1.1rem; }
  a { color: var(--accent); }
  p { margin: 0.75rem 0; color: var(--muted); }
  section { margin-bottom: 1rem; padding: 1rem; overflow-x: auto; border: 1px solid var(--line);
    border-radius: 12px; background: var(--surface); }
  table { width: 100%; border-collapse: collapse; }
  th { color: var(--muted); font-size: 0.85rem; font-weight: 500; }
  th, td { padding: 0.45rem 0.75rem 0.45rem 0; text-align: left; }
  td { border-top: 1px solid var(--line); }
  td .acts, td form { flex-wrap: nowrap; justify-content: end; }
  input, button { padding: 0.4rem 0.8rem; border: 1px solid var(--muted); border-radius: 8px;
    background: none; color: inherit; font: inherit; }
  input { flex: 1 1 12rem; min-width: 0; }
  button { border-color: currentColor; color: var(--accent); font-weight: 600; cursor: pointer; }
  @media (max-width: 40rem) {
    tr:has(th) { display: none; }
    tr { display: flex; flex-wrap: wrap; align-items: center; padding: 0.4rem 0;
      border-top: 1px solid var(--line); }
    td { padding-block: 0.2rem; border: 0; }
  }
  .good { color: var(--good); } .bad { color: var(--bad); }
`;

/** Every page is at the root of the admin port, so that links can be relative. */
export function page(trouble: string | undefined, main: ComponentChildren): string {
  const body = (
    <>
      <header>
        <h1>
          <a href="./">Roomwright operator</a>
        </h1>
        <strong class={trouble === undefined ? "good" : "bad"}>{trouble ?? "Healthy"}</strong>
        <a href="monitor/">Monitor</a>
        <a href="metrics">Metrics</a>
      </header>
      <main>{main}</main>
    </>
  );
  const head = <link rel="icon" href="data:," />;
  return htmlOf({ title: "Roomwright operator", style: STYLE, head, body });
}
