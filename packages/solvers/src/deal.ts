/**
 * Shares out a whole number in proportion to some weights, giving none more than its `most`, which must suffice.
 * `luck` is from 0 to 1 and rounds a share up or down, so that small shares are not all lost.
 */
export function deal(total: number, weights: number[], luck: (i: number) => number, most?: number[]): number[] {
  const lucks = weights.map((_, i) => luck(i));
  const sharesAt = (rate: number) =>
    weights.map((weight, i) => Math.min(most?.[i] ?? total, Math.floor(rate * weight + lucks[i])));
  const sum = (shares: number[]) => shares.reduce((all, share) => all + share, 0);
  let low = 0;
  let high = total / weights.reduce((least, weight) => (weight > 0 ? Math.min(least, weight) : least), 1);
  for (let halving = 0; halving < 80; halving++) {
    const rate = (low + high) / 2;
    if (sum(sharesAt(rate)) < total) low = rate;
    else high = rate;
  }
  // Several shares may step up at the same rate.
  const [shares, above] = [sharesAt(low), sharesAt(high)];
  let rest = total - sum(shares);
  return shares.map((share, i) => (above[i] > share && rest-- > 0 ? share + 1 : share));
}
