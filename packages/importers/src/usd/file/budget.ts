import { LIMITS, theLimit } from "@crowdfarm/common";
import { fileFault } from "../../faults.ts";

/** Rough bytes of the objects that stand for each thing. */
export const COST = { prim: 2048, property: 512, text: 32, character: 8, instance: 256 };

/**
 * Compression, references and instancers all let a small file ask for any amount of memory and time. Whatever is
 * decoded or expanded is paid for here, before it is made.
 */
export class Budget {
  readonly #file: string;
  #spent = 0;

  constructor(file: string) {
    this.#file = file;
  }

  spend(bytes: number): void {
    this.#spent += bytes;
    if (this.#spent <= LIMITS.decodedBytes) return;
    throw fileFault(this.#file, `it decodes to over ${theLimit("decodedBytes")}. Split it, or use a lighter stand-in.`);
  }

  checkDepth(depth: number): void {
    if (depth <= LIMITS.nodeDepth) return;
    throw fileFault(this.#file, `its prims nest deeper than ${theLimit("nodeDepth")}.`);
  }

  checkChain(length: number, of: "references" | "point instancers"): void {
    if (length > LIMITS.usdChain) throw fileFault(this.#file, `it has a chain over ${theLimit("usdChain", of)}.`);
  }
}
