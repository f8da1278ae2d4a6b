/** For a request that may be sent again after its answer was lost. `randomUUID` is missing on plain HTTP. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
