// The whole schema as SQL, to write a new migration from.
import { schemaSql } from "./schema-sql.mjs";

process.stdout.write(await schemaSql());
