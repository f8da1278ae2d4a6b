export type { Access } from "./access.ts";
export { buildApp } from "./app.ts";
export { checkHost, listen } from "./server.ts";
