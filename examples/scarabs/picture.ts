const beetle = (x: number, y: number, turn: number, color: string) => `
<g transform="translate(${x} ${y}) rotate(${turn})" stroke="#2a1a12" stroke-linecap="round">
<path d="M-11-12 9 12M-11 12 9-12M0-14v28" stroke-width="1.8"/><circle cx="9" r="5" fill="#2a1a12"/>
<circle r="10" fill="${color}"/><path d="M-10 0H4M4-9V9" stroke="#f6cf6b"/></g>`;

export const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 100">
<rect width="160" height="100" fill="#2a1a12"/>
<path d="M34 7h92l21 27h9v32h-9l-21 27H34L13 66H4V34h9z" fill="#e9cb94" stroke="#a8743c" stroke-width="3" stroke-linejoin="round"/>
<path d="M5 35h8v30H5z" fill="#1f56b5"/><path d="M147 35h8v30h-8z" fill="#c23b22"/>
<g fill="none" stroke="#d3ad6c" stroke-width="1.5"><path d="M80 9v82"/><circle cx="80" cy="50" r="18"/></g>
${beetle(62, 60, -25, "#1f56b5")}${beetle(120, 32, 155, "#c23b22")}
<circle cx="88" cy="48" r="8" fill="#ffb21e" stroke="#8a4a0b" stroke-width="1.5"/><circle cx="88" cy="48" r="3.5" fill="#fff1b8"/>
</svg>`;
