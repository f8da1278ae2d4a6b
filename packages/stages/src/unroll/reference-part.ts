import type { SetPieceSpec } from "@crowdfarm/spec";
import { placementOf, playedKeys } from "../prepare/timing.ts";
import type { ShotPlan } from "../shot-plan.ts";
import type { ReferencePart } from "./parts.ts";

export function referencePart(
  plan: ShotPlan,
  piece: SetPieceSpec,
  element: string | undefined,
  timed: ReferencePart["timed"],
): ReferencePart | undefined {
  if (!piece.reference) return undefined;
  const standIn = piece.asset === undefined ? undefined : plan.summary(piece.asset, "model");
  const usual = standIn?.usd ?? plan.shot.output;
  const { path, prim, upAxis = usual.upAxis, metersPerUnit = usual.metersPerUnit } = piece.reference;
  const reference = { asset: path, primPath: prim, retime: retimeOf(plan, piece) };
  return { part: "reference", name: piece.name, element, reference, units: { upAxis, metersPerUnit }, timed };
}

/** The file plays as its stand-in does, whose keys it is taken to share. With no such keys, it starts at its time 0. */
function retimeOf(plan: ShotPlan, piece: SetPieceSpec) {
  const { startFrame = 0 } = placementOf(plan, piece).clock ?? piece;
  const firstKey = playedKeys(plan, piece)?.first ?? 0;
  const offset = Math.round((startFrame - firstKey / piece.speed) * 100) / 100;
  return offset === 0 && piece.speed === 1 ? undefined : { offset, scale: 1 / piece.speed };
}
