// Fills packages/database/src/generated, with no network. All of it is modules, so a bundle needs no other file.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { root } from "../root.mjs";
import { emptyCluster } from "./empty-cluster.mjs";

const prisma = createRequire(import.meta.url).resolve("prisma/build/index.js");

execFileSync(process.execPath, [prisma, "generate", "--schema", "prisma/schema"], {
  cwd: root,
  stdio: ["ignore", "ignore", "inherit"],
  // Generating never runs the native engine, but downloads it unless this names some file.
  env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
});

const folder = path.join(root, "prisma/migrations");
const migrations = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map((entry) => entry.name)
  .sort()
  .map((name) => ({
    name,
    // The checksum must not depend on how git checked the file out.
    sql: readFileSync(path.join(folder, name, "migration.sql"), "utf8").replaceAll("\r\n", "\n"),
  }));

const generated = path.join(root, "packages/database/src/generated");
writeFileSync(path.join(generated, "migrations.ts"), `export const MIGRATIONS = ${JSON.stringify(migrations)};\n`);
writeFileSync(
  path.join(generated, "empty-cluster.ts"),
  `export const EMPTY_CLUSTER: unknown = ${JSON.stringify(await emptyCluster(migrations))};\n`,
);
