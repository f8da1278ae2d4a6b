/** Runs `beat` on a timer, never two at once. One that fails is made up for by the next. Returns how to stop. */
export function repeat(intervalMs: number, beat: () => Promise<void>): () => Promise<void> {
  let beating: Promise<void> | undefined;
  const timer = setInterval(() => {
    beating ??= beat()
      .catch(() => {})
      .finally(() => {
        beating = undefined;
      });
  }, intervalMs);
  return async () => {
    clearInterval(timer);
    await beating;
  };
}
