// Rewrites the first migration from the schema. A released migration must never change: see docs/farm.md.
import { mkdirSync, writeFileSync } from "node:fs";
import { schemaSql } from "./schema-sql.mjs";

const folder = new URL("../../prisma/migrations/0001_initial/", import.meta.url);
mkdirSync(folder, { recursive: true });
writeFileSync(new URL("migration.sql", folder), await schemaSql());
