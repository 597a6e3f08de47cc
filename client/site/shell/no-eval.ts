// zod would try `eval`, which the site's policy forbids. This is `z.config({ jitless: true })`
// without loading zod, and it also reaches a copy that a game has bundled.
const scope = globalThis as { __zod_globalConfig?: object };
Object.assign((scope.__zod_globalConfig ??= {}), { jitless: true });
