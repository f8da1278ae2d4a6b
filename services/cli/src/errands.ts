import { type ChildProcess, fork } from "node:child_process";
import { InputError, quote } from "@crowdfarm/common";
import type { AssetSummary } from "@crowdfarm/spec";
import type { Portrait, RecipeGltf } from "@crowdfarm/spec/api";
import type { AssetFiles } from "@crowdfarm/stages";
import { errandEntry } from "./installation.ts";

export type Errand =
  | { name: "probe"; input: AssetFiles }
  | { name: "drawPortrait"; input: Portrait }
  | { name: "recipeGltf"; input: RecipeGltf };

export type Answer = { result: unknown } | { error: string; isInput: boolean };

/**
 * Runs errands one at a time in a child process. A big file takes seconds of CPU, in which the service must go on
 * answering and renewing leases, and one that crashes a decoder must cost only its own request.
 */
export class Errands {
  readonly #idleMs: number;
  #child: ChildProcess | undefined;
  #turn: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #isClosed = false;

  /** After `idleMs` with nothing to do, the child ends and gives its memory back. */
  constructor({ idleMs }: { idleMs: number }) {
    this.#idleMs = idleMs;
  }

  probe(input: AssetFiles): Promise<AssetSummary> {
    return this.#inTurn({ name: "probe", input }, `reads ${quote(input.main)}`);
  }

  drawPortrait(input: Portrait): Promise<Uint8Array> {
    return this.#inTurn({ name: "drawPortrait", input }, "draws recipes");
  }

  recipeGltf(input: RecipeGltf): Promise<Uint8Array> {
    return this.#inTurn({ name: "recipeGltf", input }, "exports recipes");
  }

  close(): void {
    this.#isClosed = true;
    this.#dismiss();
  }

  #inTurn<Result>(errand: Errand, doing: string): Promise<Result> {
    const result = this.#turn.then(() => this.#ask(errand, doing));
    this.#turn = result.catch(() => {});
    return result as Promise<Result>;
  }

  async #ask(errand: Errand, doing: string): Promise<unknown> {
    if (this.#isClosed) throw new Error("The service is stopping.");
    clearTimeout(this.#idle);
    if (!this.#child?.connected) this.#child = fork(errandEntry, { serialization: "advanced", stdio: "ignore" });
    const child = this.#child;
    const answer = await new Promise<Answer>((resolve) => {
      const crashed = (cause: unknown) => {
        resolve({ error: `The process that ${doing} ended: ${cause}`, isInput: false });
      };
      child.once("message", resolve).once("error", crashed);
      child.once("exit", (status, signal) => crashed(signal ?? `status ${status}`));
      child.send(errand);
    });
    child.removeAllListeners("message").removeAllListeners("exit").removeAllListeners("error");
    // A send to a child that has crashed fails only after its exit has been heard.
    child.on("error", () => {});
    this.#idle = setTimeout(() => this.#dismiss(), this.#idleMs).unref();
    if ("result" in answer) return answer.result;
    throw answer.isInput ? new InputError(answer.error) : new Error(answer.error);
  }

  #dismiss(): void {
    this.#child?.kill("SIGKILL");
    this.#child = undefined;
  }
}
