export const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 100">
<rect width="160" height="100" fill="#0d1220"/>
<path d="M0 100 56 60h48l56 40z" fill="#2a2f3d"/>
<path d="M0 0 56 30v30L0 100z" fill="#46506b"/><path d="m160 0-56 30v30l56 40z" fill="#353d54"/>
<path d="M56 30h48v30H56z" fill="#1a2032"/>
<path d="m0 33 56 7M0 66l56-16M24 13v70M43 23v46m117-36-56 7m56 26-56-16m32-37v70m-19-60v46" stroke="#0d1220" stroke-opacity=".45" fill="none"/>
<g fill="#8f2530"><path d="m61 62 1-13 2 3h4l2-3 1 13z"/><path d="m92 63 1-14 2 3h4l2-3 1 14z"/></g>
<ellipse cx="80" cy="79" rx="15" ry="3" fill="#0d1220" opacity=".6"/>
<path d="m68 78-1-22 2-17 7 8h8l7-8 2 17-1 22z" fill="#e5383b"/><path d="m74 60 6 9 6-9-6-3z" fill="#a3212b"/>
<path d="m71 52 7 3-6 2zm18 0-7 3 6 2z" fill="#ffe066"/>
<path d="m104 100-6-17 5-3 19 20z" fill="#4d8dff"/><circle cx="94" cy="74" r="2.5" fill="#fff3c4"/>
</svg>`;
