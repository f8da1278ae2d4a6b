import type { Claim, Farm } from "@crowdfarm/farm";

/** Renews the leases of all of a worker's jobs together, so that the load on the database does not grow with its slots. */
export class Leases {
  /** Each with what to do once it is over. */
  readonly #held = new Map<Claim, () => void>();
  readonly #inDoubt = new Set<Claim>();

  constructor(private readonly farm: Farm) {}

  /** Returns how to let go. */
  hold(claim: Claim, whenOver: () => void): () => void {
    this.#held.set(claim, whenOver);
    return () => this.#held.delete(claim);
  }

  async renew(): Promise<void> {
    if (this.#held.size === 0) return;
    for (const claim of await this.farm.renewLeases([...this.#held.keys()])) void this.#renewAlone(claim);
  }

  /** This may wait for another transaction, which must not hold up the other leases. */
  async #renewAlone(claim: Claim): Promise<void> {
    if (this.#inDoubt.has(claim) || !this.#held.has(claim)) return;
    this.#inDoubt.add(claim);
    const isOn = await this.farm.renewLease(claim).catch(() => true);
    this.#inDoubt.delete(claim);
    if (!isOn) this.#held.get(claim)?.();
  }
}
