export const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 320 200">
<rect width="320" height="200" fill="#08271d"/>
<ellipse cx="160" cy="10" rx="215" ry="178" fill="#0f5a3f" stroke="#4a2c1a" stroke-width="10"/>
<ellipse cx="160" cy="10" rx="190" ry="156" fill="none" stroke="#e9c46a" stroke-opacity=".4" stroke-width="1.5"/>
<g font-family="Georgia,serif" font-weight="700" font-size="26">
<g transform="rotate(-12 128 100)"><rect x="88" y="42" width="78" height="110" rx="8" fill="#fdfbf5"/>
<text x="95" y="68" fill="#1c2230">A</text>
<path d="M127 80c-9 13-21 19-21 31 0 12 14 14 19 6-1 6-3 10-6 13h16c-3-3-5-7-6-13 5 8 19 6 19-6 0-12-12-18-21-31z" fill="#1c2230"/></g>
<g transform="rotate(10 188 100)"><rect x="148" y="44" width="80" height="112" rx="9" fill="#000" opacity=".25"/>
<rect x="151" y="42" width="78" height="110" rx="8" fill="#fdfbf5"/>
<text x="158" y="68" fill="#c8202f">K</text>
<path d="M190 130c-9-13-22-21-22-34 0-14 18-16 22-3 4-13 22-11 22 3 0 13-13 21-22 34z" fill="#c8202f"/></g></g>
<g stroke="#fdfbf5" stroke-width="5" stroke-dasharray="7.85">
<circle cx="54" cy="96" r="20" fill="#1d6fb8"/><circle cx="66" cy="112" r="20" fill="#c8202f"/><circle cx="266" cy="104" r="20" fill="#1c2230"/></g>
</svg>`;
