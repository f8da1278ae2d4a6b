export { Prisma } from "./generated/client.ts";
export { AttemptState, Fault, JobState, RunState } from "./generated/enums.ts";
export { inspectDatabase } from "./inspect-database.ts";
export { type Database, type DatabaseLocation, openDatabase, type RowsOf, type Transaction } from "./open-database.ts";
