// Zod would try to compile its schemas, which the page's policy forbids. It reads this setting whenever it is loaded.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
