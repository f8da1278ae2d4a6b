import { quote } from "@crowdfarm/common";
import { identityAffine, inverseOf, productOf } from "@crowdfarm/geometry";
import { heaviestFirst, type Influences, type Pull } from "../influences.ts";
import type { Bind } from "../scene.ts";
import { COST } from "./file/budget.ts";
import type { Prim } from "./prim.ts";
import { type Counts, numericPrimvar, ownerOf } from "./primvar.ts";
import { inheritedTarget, type Skeleton } from "./skeleton.ts";
import { affineAt } from "./xform.ts";

/** Its `joints` and `weights` are for each of the prim's points, and count within `binds`. */
export type Skin = Influences & { binds: Bind[] };

const INDICES = "primvars:skel:jointIndices";
const WEIGHTS = "primvars:skel:jointWeights";
const BIND = "primvars:skel:geomBindTransform";

function skelRootOf(prim: Prim): Prim | undefined {
  return prim.lineage.find(({ type }) => type === "SkelRoot");
}

/** The Skeleton that deforms a prim. OpenUSD deforms only what is within a SkelRoot. */
export function skeletonOf(prim: Prim): Prim | undefined {
  if (!ownerOf(prim, INDICES) && !prim.attribute("skel:blendShapes")) return undefined;
  const skeleton = inheritedTarget(prim, "skel:skeleton");
  if (skeleton?.type === "Skeleton" && skelRootOf(prim)) return skeleton;
  prim.warn("A mesh is not skinned unless it is within a SkelRoot and bound to a Skeleton.");
  return undefined;
}

/** Undefined for a prim that has only blend shapes. */
export function readSkin(prim: Prim, counts: Counts, skeleton: Skeleton): Skin | undefined {
  if (!ownerOf(prim, INDICES)) return undefined;
  const [indices, weights] = [INDICES, WEIGHTS].map((name) => numericPrimvar(prim, name, 1, counts));
  const isByPoint = [indices, weights].every((primvar) => primvar && (primvar.per ?? "points") === "points");
  if (!indices || !weights || !isByPoint || indices.elementSize !== weights.elementSize)
    throw prim.fault("does not have as many jointIndices and jointWeights for each of its points.");
  if (ownerOf(prim, "primvars:skel:skinningMethod")?.word("primvars:skel:skinningMethod") === "dualQuaternion")
    prim.warn("Dual-quaternion skins are read as linear ones.");

  const tokens = prim.lineage.find((own) => own.attribute("skel:joints"))?.words("skel:joints") ?? [
    ...skeleton.joints.keys(),
  ];
  prim.stage.budget.spend(COST.text * tokens.length + 8 * counts.points * indices.elementSize);
  const stated = ownerOf(prim, BIND)?.tuple(BIND, 16);
  const toBindPose = stated ? affineAt(stated, 0) : identityAffine();
  // Only the joints that pull, so that a fault in any other does no harm.
  const binds: Bind[] = [];
  const numbers = new Map<number, number>();
  const bindOf = (index: number) => {
    const known = numbers.get(index);
    if (known !== undefined) return known;
    const token = tokens[index];
    if (token === undefined) throw prim.fault(`uses joint ${index} of ${tokens.length}.`);
    const joint = skeleton.joints.get(token);
    if (!joint) throw prim.fault(`uses the joint ${quote(token)}, which ${quote(skeleton.prim.path)} does not have.`);
    const matrix = joint.inverseBind && productOf(joint.inverseBind, toBindPose);
    if (!matrix || !inverseOf(matrix))
      throw prim.fault(`is bound to ${quote(token)} by a matrix that is missing or has no scale. Bind the skin again.`);
    numbers.set(index, binds.length);
    return binds.push({ node: joint.node, matrix }) - 1;
  };

  const pullsOn = (point: number): Pull[] => {
    const pulls: Pull[] = [];
    let total = 0;
    for (let slot = 0; slot < indices.elementSize; slot++) {
      const weight = weights.values[weights.elementAt(point, slot)];
      if (weight > 0) pulls.push({ joint: bindOf(indices.values[indices.elementAt(point, slot)]), weight });
      total += Math.abs(weight);
    }
    if (Math.abs(total - 1) > 0.01) prim.warn("Weights that do not sum to 1 are made to.");
    return pulls.length > 0 ? pulls : [{ joint: bindOf(indices.values[indices.elementAt(point)]), weight: 1 }];
  };
  return { ...heaviestFirst(counts.points, pullsOn), binds };
}
