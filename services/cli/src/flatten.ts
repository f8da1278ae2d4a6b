import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { InputError, isRecord, messageOf, quote } from "@crowdfarm/common";
import { codeOf } from "./system-error.ts";

const MOST_COMPLAINTS = 3;

/**
 * A stage as one crate file, composed by OpenUSD with the user's own resolver and plug-ins. Undefined when `usdcat` is
 * not on the PATH.
 */
export async function flattenStage(file: string): Promise<Uint8Array | undefined> {
  const folder = await mkdtemp(path.join(tmpdir(), "crowdfarm-flatten-"));
  const out = path.join(folder, "flat.usdc");
  const refusal = (causes: string[]) =>
    new InputError(`${quote(file)}: usdcat could not flatten all of it. ${causes.slice(0, MOST_COMPLAINTS).join(" ")}`);
  try {
    const args = ["--flatten", "--skipSourceFileComment", path.resolve(file), "--out", out];
    // Otherwise instances' prototypes are numbered by chance, and the same stage is a new asset from run to run.
    const env = { ...process.env, USD_ASSIGN_PROTOTYPES_DETERMINISTICALLY: "1" };
    const { stderr } = await promisify(execFile)("usdcat", args, { env, maxBuffer: 2 ** 28 });
    // It leaves out what it cannot find, and still succeeds.
    const losses = complaintsIn(stderr).filter((line) => /could not|unresolved|unable to|cycle|invalid/i.test(line));
    if (losses.length > 0) throw refusal(losses);
    return await readFile(out);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (codeOf(error) === "ENOENT" && isRecord(error) && error.path === "usdcat") return undefined;
    const causes = isRecord(error) && typeof error.stderr === "string" ? complaintsIn(error.stderr) : [];
    throw refusal(causes.length > 0 ? causes : [messageOf(error)]);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Without the places in OpenUSD's source, and the addresses, that it puts round them, or its banners about settings. */
function complaintsIn(stderr: string): string[] {
  const lines = stderr
    .split("\n")
    .map((line) => line.replace(/^.*? of \S+ -- | \((instantiating|recomposing) stage .*$/g, "").trim());
  return [...new Set(lines)].filter((line) => line !== "" && !line.startsWith("#"));
}
