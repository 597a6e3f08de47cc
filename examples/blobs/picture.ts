export const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 100">
<rect width="160" height="100" fill="#10202e"/>
<path d="M20 0v100M50 0v100M80 0v100M110 0v100M140 0v100M0 20h160M0 50h160M0 80h160" stroke="#1b3144"/>
<g fill="none" stroke-width="4" stroke-linecap="round">
<path d="M12 12h0M100 88h0M149 62h0" stroke="#ec79c6"/><path d="M92 12h0M14 66h0M128 76h0" stroke="#ecd979"/>
<path d="M110 24h0M72 92h0M152 38h0" stroke="#79c6ec"/><path d="M40 9h0M146 90h0" stroke="#9fec79"/></g>
<g stroke-width="2"><circle cx="110" cy="54" r="11" fill="#e7865a" stroke="#bb4f1b"/>
<circle cx="136" cy="20" r="8" fill="#b155e7" stroke="#801bbb"/><circle cx="26" cy="87" r="6" fill="#5585e7" stroke="#1b50bb"/>
<circle cx="64" cy="48" r="30" fill="#55e7b6" stroke="#fff"/></g>
</svg>`;
