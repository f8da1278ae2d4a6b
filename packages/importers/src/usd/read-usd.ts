import { quote, remembering } from "@crowdfarm/common";
import { transformPoint } from "@crowdfarm/geometry";
import { liftBind } from "../binding.ts";
import { type Line, lineOf } from "../lines.ts";
import { type Animation, type ReadOptions, type Scene, type UsdPrims, uniqueNames } from "../scene.ts";
import { isCurves, readCurves } from "./curves.ts";
import { COST } from "./file/budget.ts";
import { Looks } from "./looks.ts";
import { drawnOf, readParts } from "./parts.ts";
import { type Placed, placedPrims, placesUnder } from "./places.ts";
import { isSurface } from "./polygons.ts";
import type { Prim } from "./prim.ts";
import { animationOf, Rig } from "./rig.ts";
import { channelsOf, inheritedTarget, readSkeleton, type Skeleton } from "./skeleton.ts";
import type { Stage } from "./stage.ts";
import { traverse } from "./traverse.ts";
import { checked, worldTimes } from "./xform.ts";

/** The types that hold nothing to draw, or are read by what uses them. */
const QUIET_TYPES =
  /^(|Xform|Scope|Camera|Skel(Root|eton|Animation)|BlendShape|GeomSubset|Material|NodeGraph|Shader|Render\w+)$/;

/** A stage's meshes, curves and skeletons, in metres with Y up. Cameras and points have readers of their own. */
export async function readUsd(stage: Stage, { isReferenced = false }: ReadOptions = {}): Promise<Scene> {
  const rig = new Rig(stage);
  const placesOf = placesUnder(stage.root, () => [{ node: -1, matrix: stage.toMetres }], rig);
  const placed = placedPrims(stage.root, placesOf, rig);
  for (const { prim } of placed) {
    if (prim.type === "Points") prim.warn("Points are not drawn. They can be seats, placements or particles.");
    else if (!isSurface(prim) && !isCurves(prim) && !QUIET_TYPES.test(prim.type))
      prim.warn(`Prims of the type ${quote(prim.type)} are not read.`);
  }

  const skeletons: Skeleton[] = [];
  const skeletonAt = remembering((prim: Prim) => {
    skeletons.push(readSkeleton(prim, placesOf(prim)[0], rig));
    return skeletons[skeletons.length - 1];
  });
  for (const { prim } of placed) if (prim.type === "Skeleton") skeletonAt(prim);
  const looks = new Looks(stage, isReferenced);
  const parts = await readParts(drawnOf(placed), rig, looks, skeletonAt);
  const lines = placed.flatMap((own) => (isCurves(own.prim) ? linesOf(own, rig) : []));
  const animations = animationsOf(stage, skeletons, rig);
  return {
    file: stage.file,
    nodes: rig.nodes,
    parts,
    lines,
    animations,
    shapes: uniqueNames(rig.shapes),
    cameras: [],
    materials: looks.materials,
    textures: looks.textures,
    warnings: stage.warnings,
    usd: { defaultPrim: stage.defaultPrim, materials: looks.prims, skeletons: skeletons.map(primsOf) },
  };
}

function primsOf({ prim, joints, meshes, shapes }: Skeleton): UsdPrims["skeletons"][number] {
  const roots = [prim, ...meshes].flatMap(({ lineage }) => lineage.filter(({ type }) => type === "SkelRoot"));
  return {
    path: prim.path,
    roots: [...new Set(roots)].map(({ path }) => path),
    joints: [...joints].map(([token, joint]) => ({ token, ...joint })),
    shapeCount: shapes.size,
  };
}

function linesOf({ prim, places }: Placed, rig: Rig): Line[] {
  if (prim.times(["points"]).length + worldTimes(prim).length > 0 || prim.attribute("primvars:skel:jointIndices"))
    prim.warn("Curves are read still, at their first sample.");
  const curves = readCurves(prim);
  const count = curves.reduce((sum, curve) => sum + curve.length, 0);
  return places().flatMap((place, copy) => {
    if (copy > 0) prim.stage.budget.spend(COST.instance * count);
    const { matrix } = liftBind(rig.nodes, place, () => false);
    return curves.map((curve) =>
      lineOf(
        [prim.name, prim.path],
        curve.map((point) => checked(prim, transformPoint(matrix, 0, point))),
      ),
    );
  });
}

/**
 * The first is what the stage plays, named for its first bound SkelAnimation. Each SkelAnimation that no skeleton is
 * bound to is a further one.
 */
function animationsOf(stage: Stage, skeletons: Skeleton[], rig: Rig): Animation[] {
  const sources = skeletons.map(({ prim }) => inheritedTarget(prim, "skel:animationSource"));
  const played = skeletons.flatMap((skeleton, i) => (sources[i] ? channelsOf(sources[i], skeleton, rig) : []));
  const bound = new Set(sources);
  const spare = traverse(stage.root).filter((prim) => prim.type === "SkelAnimation" && !bound.has(prim));
  const clips = [
    { name: sources.find(Boolean)?.name ?? "clip0", channels: [...rig.channels, ...played] },
    ...spare.map((prim) => {
      stage.budget.spend(COST.instance * skeletons.length);
      const channels = skeletons.flatMap((skeleton) => channelsOf(prim, skeleton, rig));
      if (channels.length === 0) prim.warn("A SkelAnimation is read only with a Skeleton that has its joints.");
      return { name: prim.name, channels };
    }),
  ].filter(({ channels }) => channels.length > 0);
  const names = uniqueNames(clips.map(({ name }) => name));
  return clips.map(({ channels }, i) => animationOf(names[i], channels));
}
