import { type ChildProcess, fork } from "node:child_process";
import { InputError, quote } from "@crowdfarm/common";
import type { AssetSummary } from "@crowdfarm/spec";
import type { AssetFiles } from "@crowdfarm/stages";
import { probeEntry } from "./installation.ts";

export type ProbeAnswer = { summary: AssetSummary } | { error: string; isInput: boolean };

/** Long enough for the next upload of the same spec. After that, the child's memory is better given back. */
const IDLE_MS = 3000;

/**
 * Probes uploads one at a time in a child process. A big file takes seconds of CPU, in which the service must go on
 * answering and renewing leases, and one that crashes a decoder must cost only its own request.
 */
export class Prober {
  #child: ChildProcess | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #isClosed = false;

  probe(files: AssetFiles): Promise<AssetSummary> {
    const summary = this.#turn.then(() => this.#ask(files));
    this.#turn = summary.catch(() => {});
    return summary;
  }

  close(): void {
    this.#isClosed = true;
    this.#dismiss();
  }

  async #ask(files: AssetFiles): Promise<AssetSummary> {
    if (this.#isClosed) throw new Error("The service is stopping.");
    clearTimeout(this.#idle);
    if (!this.#child?.connected) this.#child = fork(probeEntry, { serialization: "advanced", stdio: "ignore" });
    const child = this.#child;
    const answer = await new Promise<ProbeAnswer>((resolve) => {
      const crashed = (cause: unknown) => {
        resolve({ error: `The process that reads ${quote(files.main)} ended: ${cause}`, isInput: false });
      };
      child.once("message", resolve).once("error", crashed);
      child.once("exit", (status, signal) => crashed(signal ?? `status ${status}`));
      child.send(files);
    });
    child.removeAllListeners("message").removeAllListeners("exit").removeAllListeners("error");
    // A send to a child that has crashed fails only after its exit has been heard.
    child.on("error", () => {});
    this.#idle = setTimeout(() => this.#dismiss(), IDLE_MS).unref();
    if ("summary" in answer) return answer.summary;
    throw answer.isInput ? new InputError(answer.error) : new Error(answer.error);
  }

  #dismiss(): void {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }
}
