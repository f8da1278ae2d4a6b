import { isRecord } from "@crowdfarm/common";

/** `ENOENT` and the like. */
export function codeOf(error: unknown): unknown {
  return isRecord(error) ? error.code : undefined;
}

/** The result of a file operation, or undefined where there is no such file. */
export async function unlessMissing<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
