import { makeRandom } from "@crowdfarm/common";

export type DeriveId = (parent: number, local: number) => number;

/** Ids of 53 bits, hashed from a path of ids and names alone, so that neither the camera nor a seed changes one. */
export function idsFor(step: string): DeriveId {
  const [high, low] = ["high", "low"].map(makeRandom(0, step));
  const word = (stream: typeof high, parent: number, local: number) =>
    stream(parent, stream(local) * 2 ** 32) * 2 ** 32;
  return (parent, local) => (word(high, parent, local) >>> 11) * 2 ** 32 + word(low, parent, local);
}
