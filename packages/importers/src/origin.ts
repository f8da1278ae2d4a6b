// What the output needs to know of a USD character, to reference its file and pose the meshes in it.
import { jointMatrices, type Model, type OriginBody } from "@crowdfarm/character";
import { quote, type Warn } from "@crowdfarm/common";
import { AFFINE, identityAffine, inverseOf, productOf } from "@crowdfarm/geometry";
import { liftBind } from "./binding.ts";
import type { Part, Scene, UsdPrims } from "./scene.ts";

const PATH = /^(\/[\p{XID_Start}_]\p{XID_Continue}*)+$/u;
const PRIMVAR = /^[A-Za-z_]\w*$/;

type Skeleton = UsdPrims["skeletons"][number];

/** `model` is as `assemble` made it of the `shown` parts, with every joint kept. `varied` names what will change its meshes. */
export function withOrigin(scene: Scene, model: Model, shown: Part[], varied: string | undefined, warn: Warn): Model {
  if (!scene.usd) return model;
  const { defaultPrim, skeletons } = scene.usd;
  const [skeleton] = skeletons;
  const top = `/${pathOf(shown[0]).split("/")[1]}`;
  const materials = scene.usd.materials
    .filter(({ path }) => PATH.test(path))
    .map(({ uvs, ...material }) => (uvs && PRIMVAR.test(uvs) ? { ...material, uvs } : material));
  const origin = { top, isDefaultPrim: top === defaultPrim || !PATH.test(top), materials };

  const obstacle = varied ?? obstacleIn(scene, skeletons, model, shown, top);
  if (obstacle) {
    warn(
      `${quote(scene.file)}: only its materials are taken from its reference, and not its meshes, since ${obstacle}.`,
    );
    return { ...model, origin };
  }
  const body: OriginBody = {
    skeleton: skeleton.path,
    roots: skeleton.roots,
    meshes: shown.map(pathOf),
    hidden: [...new Set(scene.parts.filter((part) => !shown.includes(part)).map(pathOf))],
    inverseBinds: inverseBindsOf(scene, skeleton, model),
  };
  const paths = skeleton.joints.map(({ token }) => token);
  return { ...model, skeleton: { ...model.skeleton, paths }, origin: { ...origin, body } };
}

function pathOf({ names }: Part): string {
  return names[names.length - 1];
}

function obstacleIn(scene: Scene, skeletons: Skeleton[], model: Model, shown: Part[], top: string): string | undefined {
  if (skeletons.length !== 1) return `it has ${skeletons.length} skeletons`;
  const [{ path, joints, shapeCount }] = skeletons;
  const loose = shown.find(({ skinned }) => !skinned);
  if (loose) return `${quote(pathOf(loose))} is not skinned`;
  const stray = [path, ...scene.parts.map(pathOf)].find((own) => !PATH.test(own) || !`${own}/`.startsWith(`${top}/`));
  if (stray) return `${quote(stray)} is not a prim under ${quote(top)}`;
  if (shapeCount !== scene.shapes?.length) return "its points are animated";
  // A joint of the model's own, for a prim above the skeleton, would come before the file's.
  const isAlike = joints.every(({ node, inverseBind }, joint) => {
    const parent = joints.findIndex((other) => other.node === scene.nodes[node].parent);
    return (
      inverseBind && model.skeleton.joints[joint] === scene.nodes[node].name && model.skeleton.parents[joint] === parent
    );
  });
  return isAlike
    ? undefined
    : "a prim above its skeleton moves or is scaled unevenly, or a joint has no bind transform";
}

/** The model has the file's units and scales baked into its joints. These make up for that, so both skin alike. */
function inverseBindsOf({ nodes }: Scene, { joints }: Skeleton, { skeleton }: Model): Float64Array {
  const rest = new Float64Array(skeleton.joints.length * AFFINE);
  jointMatrices(skeleton, skeleton.restPose, rest);
  const matrices = joints.flatMap(({ node, inverseBind = identityAffine() }, joint) => {
    const skinning = liftBind(nodes, { node, matrix: inverseBind }, () => false).matrix;
    const toJoint = inverseOf(rest.subarray(joint * AFFINE, (joint + 1) * AFFINE)) ?? identityAffine();
    return [...productOf(toJoint, skinning)];
  });
  return Float64Array.from(matrices);
}
