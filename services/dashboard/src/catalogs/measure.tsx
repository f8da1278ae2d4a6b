import type { ClipFault } from "@crowdfarm/spec";
import { figure } from "../ui/format.ts";
import type { Pair } from "./pair-list.ts";

export const centimetres = (metres: number) => `${(100 * metres).toFixed(1)} cm`;

export function Measure({ pair, of }: { pair: Pair; of: ClipFault }) {
  const metres = pair[of];
  if (metres === null) return <span className="muted">–</span>;
  return (
    <span className="number toned" data-tone={pair.faults.includes(of) ? "warn" : "none"}>
      {centimetres(metres)}
    </span>
  );
}

/** Of things that should not be, so it is grey at 0. */
export function Count({ count, tone }: { count: number; tone: "warn" | "bad" }) {
  return (
    <span className="number toned" data-tone={count > 0 ? tone : "none"}>
      {figure(count)}
    </span>
  );
}
