import { readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** Of the checkout. */
export const root = fileURLToPath(new URL("..", import.meta.url));

/** Whether npm is making a package of it. */
export const isRelease = ["pack", "publish"].includes(process.env.npm_command);

export const readJson = (file) => JSON.parse(readFileSync(path.resolve(root, file), "utf8"));
