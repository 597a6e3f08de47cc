export const picture = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 160 100">
<defs>
<radialGradient id="nuggets-lamp" gradientUnits="userSpaceOnUse" cx="46" cy="54" r="62"><stop stop-color="#b08d57"/><stop offset="1" stop-color="#4d3d2b"/></radialGradient>
<pattern id="nuggets-tiles" width="10" height="10" x="1" y="9" patternUnits="userSpaceOnUse"><path d="M0 0h10M0 0v10" stroke="#0b0d14" stroke-opacity=".35"/></pattern>
<g id="nuggets-pile" fill="#ffcf40" stroke="#8a5a00" stroke-width=".7" stroke-linejoin="round"><path d="m-3-1 1-4h4l1 4-3 2z"/><path d="m-6 3 1-4h4l1 4-3 1z"/><path d="m0 3 1-4h4l1 4-3 1z"/></g>
</defs>
<path fill="#0b0d14" d="M0 0h160v100H0z"/>
<path fill="#1c2333" stroke="#39445e" stroke-width="4" d="M113 11h36v36h-36z"/>
<path fill="none" stroke="#252d41" stroke-width="9" d="M90 64h46V44M136 64v20h14"/>
<path fill="url(#nuggets-lamp)" stroke="#cdbb9b" stroke-width="4" d="M13 21h76v66H13z"/>
<path fill="#1c2333" d="m63 45 24-13v20l-18 1z"/>
<path fill="#5d4a32" d="M86 59h6v10h-6z"/>
<path fill="url(#nuggets-tiles)" d="M15 23h72v62H15zM115 13h32v32h-32z"/>
<path fill="#cdbb9b" d="M62 45h8v8h-8z"/>
<use href="#nuggets-pile" x="26" y="34"/><use href="#nuggets-pile" x="66" y="75"/><use href="#nuggets-pile" x="56" y="34"/>
<circle cx="46" cy="54" r="6.5" fill="#56b4e9" stroke="#fff" stroke-width="1.5"/>
<path fill="none" stroke="#0b0d14" stroke-width="1.4" stroke-linejoin="round" d="m43 57 3-6.5 3 6.5m-5-2h4"/>
<circle cx="26" cy="74" r="6" fill="#cc79a7"/>
<path fill="none" stroke="#0b0d14" stroke-width="1.4" d="M28.5 72a3 3 0 1 0 0 4"/>
</svg>`;
