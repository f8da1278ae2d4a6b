import { type Database, Prisma } from "@crowdfarm/database";
import type { LogLine } from "./queries/attempts.ts";
import { storable } from "./text.ts";
import type { AttemptId } from "./transitions/end-attempt.ts";

export type NewLogLine = Omit<LogLine, "attempt">;

/** Lines carry their numbers, so sending them twice stores them once. An attempt that is over may still add its last. */
export async function appendLog(db: Database, { jobId, attempt }: AttemptId, lines: readonly NewLogLine[]) {
  const data = lines.map((line) => ({ ...line, jobId, attempt, text: storable(line.text) }));
  await db.logLine.createMany({ data, skipDuplicates: true }).catch((error: unknown) => {
    // gc can take a cancelled attempt before its worker has heard that it is over.
    const isGone = error instanceof Prisma.PrismaClientKnownRequestError && error.code === "P2003";
    if (!isGone) throw error;
  });
}
