import type { ComponentChildren, VNode } from "preact";
import { htmlOf } from "../../server/admin/html.tsx";

// The site's colours, repeated because the page must stand alone as one file.
const STYLE = `
:root { color-scheme: light dark; --bg: #f2f3ea; --surface: #fdfdf8; --text: #14231f;
  --muted: #52615a; --line: #cfd5c4; --main: #0d6654; --high: #a86400; --good: #17692f; --bad: #b3261e }
@media (prefers-color-scheme: dark) { :root { --bg: #0e1817; --surface: #162422; --text: #edf1e6;
  --muted: #a2b3ab; --line: #2e4440; --main: #6fd3bc; --high: #ffc94d; --good: #76d894; --bad: #ff9485 } }
* { box-sizing: border-box; margin: 0 }
body { background: var(--bg); color: var(--text); font: 1rem/1.45 system-ui, sans-serif;
  font-variant-numeric: tabular-nums; overflow-wrap: anywhere }
main { max-width: 72rem; margin: auto; padding: 2rem 1rem; display: grid; gap: 1rem; grid-template-columns: minmax(0, 1fr) }
h1 { font-size: clamp(1.4rem, 4vw, 2.1rem); line-height: 1.15; letter-spacing: -0.02em; margin: 0.2rem 0 0.4rem }
h2, h3 { font-size: 1rem }
header p, footer, dt, dd + dd, th, .across { color: var(--muted) }
footer, dt, dd + dd, .across, figcaption span { font-size: 0.85rem }
.main { --tone: var(--main) } .high, .warning { --tone: var(--high) } .faint { --tone: var(--muted) }
.good { --tone: var(--good) } .bad { --tone: var(--bad) }
figure, section, dl div, .finding { background: var(--surface); border: 1px solid var(--line);
  border-radius: 12px; padding: 0.9rem 1.1rem }
.finding { border-left: 5px solid var(--tone); padding-block: 0.6rem }
dl { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(9.5rem, 1fr)) }
dt + dd { font-size: 1.6rem; font-weight: 700; letter-spacing: -0.02em }
.plots { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)) }
figcaption { display: flex; flex-wrap: wrap; gap: 0.2rem 1rem; align-items: baseline }
figcaption h2 { margin-right: auto }
figcaption span::before { content: ""; display: inline-block; width: 1rem; margin-right: 0.35rem;
  border-top: 3px solid var(--tone); vertical-align: middle }
figcaption .faint::before { border-top: 2px dashed var(--tone) }
.plot { padding: 1.2rem 1rem 1.7rem 3rem }
svg { display: block; width: 100%; height: 11rem; overflow: visible }
svg svg { height: 100% }
line { stroke: var(--line) }
text { fill: var(--muted); font-size: 0.75rem; text-anchor: middle }
text.y { text-anchor: end; dominant-baseline: middle }
polyline { fill: none; stroke: var(--tone); stroke-width: 2; stroke-linejoin: round; vector-effect: non-scaling-stroke }
polyline.faint { stroke-width: 1.25; stroke-dasharray: 4 3 }
circle, rect { fill: var(--tone) }
a { color: var(--main) }
.across { text-align: center }
section { overflow-x: auto }
table { width: 100%; border-collapse: collapse }
th, td { padding: 0.35rem 0 0.35rem 0.8rem; text-align: right; white-space: nowrap; font-weight: 400 }
th:first-child, td:first-child { padding-left: 0; text-align: left; white-space: normal; overflow-wrap: normal }
td { border-top: 1px solid var(--line) }
@media (max-width: 30rem) { section { padding-inline: 0.7rem } table { font-size: 0.78rem } th, td { padding-left: 0.35rem } }`;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

export interface Finding {
  tone: "good" | "warning" | "bad" | "faint";
  text: string;
}

interface ReportPage {
  kind: string;
  title: string;
  subtitle: string;
  findings: Finding[];
  /** Each is a label, a value and a remark. */
  tiles: string[][];
  body: ComponentChildren;
  footer: string;
  /** Rules for what only this report has. */
  style?: string;
}

/** A report as one file, with no script and nothing fetched. */
export function reportPage(page: ReportPage): string {
  const { kind, title, subtitle, findings, tiles, body, footer, style = "" } = page;
  const tile = ([label, value, remark]: string[]): VNode => (
    <div>
      <dt>{label}</dt>
      <dd>{value}</dd>
      <dd>{remark}</dd>
    </div>
  );
  const main = (
    <main>
      <header>
        <p>{kind}</p>
        <h1>{title}</h1>
        <p>{subtitle}</p>
      </header>
      {findings.map(({ tone, text }) => (
        <p class={`finding ${tone}`}>{text}</p>
      ))}
      {tiles.length > 0 && <dl>{tiles.map(tile)}</dl>}
      {body}
      <footer>{footer}</footer>
    </main>
  );
  const head = <meta http-equiv="Content-Security-Policy" content={POLICY} />;
  return htmlOf({ title, style: STYLE + style, head, body: main });
}

export function tableOf([heading, ...rows]: string[][]): VNode {
  const head = heading.map((cell) => <th>{cell}</th>);
  const body = rows.map((row) => row.map((cell) => <td>{cell}</td>));
  const lines = [head, ...body].map((cells) => <tr>{cells}</tr>);
  return (
    <section tabindex={0}>
      <table>{lines}</table>
    </section>
  );
}

export function figureOf(title: string, content: ComponentChildren, legend?: VNode[]): VNode {
  return (
    <figure>
      <figcaption>
        <h2>{title}</h2>
        {legend}
      </figcaption>
      {content}
    </figure>
  );
}
