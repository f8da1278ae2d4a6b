import { type Clip, type Mesh, type Model, type Skeleton, weightAt } from "@crowdfarm/character";
import { AFFINE, ROTATION, SCALE, TRANSFORM, vec3At } from "@crowdfarm/geometry";
import { type Accessor, Document, type GLTF, type Node, NodeIO, type TypedArray } from "@gltf-transform/core";
import { addMaterials } from "./materials.ts";

/** An animation. `placements` has a transform of the whole character for each of its times. */
export interface Take extends Pick<Clip, "name" | "times" | "poses"> {
  placements?: Float32Array;
}

type AddAccessor = (type: GLTF.AccessorType, values: TypedArray) => Accessor;

const CHANNELS = [
  { path: "translation", type: "VEC3", from: 0, width: 3 },
  { path: "rotation", type: "VEC4", from: ROTATION, width: 4 },
  { path: "scale", type: "VEC3", from: SCALE, width: 3 },
] as const;

/** A character at its full detail, skinned, under a node of its own name. */
export function writeGlb(name: string, model: Model, takes: Take[]): Promise<Uint8Array> {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor: AddAccessor = (type, values) => document.createAccessor("", buffer).setType(type).setArray(values);

  const root = document.createNode(name);
  if (takes.at(0)?.placements) setTransform(root, takes[0].placements as Float32Array, 0);
  const joints = addJoints(document, model.skeleton, root);
  const skin = document.createSkin(name).setSkeleton(root);
  for (const joint of joints) skin.addJoint(joint);
  skin.setInverseBindMatrices(accessor("MAT4", fullMatrices(model.skeleton.inverseBinds)));

  const materials = addMaterials(document, model);
  const body = document.createMesh(name);
  for (const mesh of model.lods[0]) {
    body.addPrimitive(primitiveOf(document, mesh, model.skeleton, accessor).setMaterial(materials[mesh.material]));
  }
  const skinned = document.createNode(`${name}_mesh`).setMesh(body).setSkin(skin);
  document.getRoot().setDefaultScene(document.createScene(name).addChild(root).addChild(skinned));

  for (const take of takes) addTake(document, take, model.skeleton, { root, joints, skinned }, accessor);
  document.getRoot().getAsset().generator = "crowdfarm";
  return new NodeIO().writeBinary(document);
}

function setTransform(node: Node, transforms: Float32Array, at: number): Node {
  return node
    .setTranslation(vec3At(transforms, at))
    .setRotation([...vec3At(transforms, at + ROTATION), transforms[at + ROTATION + 3]])
    .setScale(vec3At(transforms, at + SCALE));
}

function addJoints(document: Document, { joints, parents, restPose }: Skeleton, root: Node): Node[] {
  const nodes = joints.map((name, joint) => setTransform(document.createNode(name), restPose, joint * TRANSFORM));
  for (const [joint, node] of nodes.entries()) (parents[joint] < 0 ? root : nodes[parents[joint]]).addChild(node);
  return nodes;
}

function fullMatrices(affines: Float32Array) {
  return Float32Array.from({ length: (16 * affines.length) / AFFINE }, (_, i) => {
    const [matrix, column, row] = [Math.floor(i / 16), Math.floor(i / 4) % 4, i % 4];
    return row < 3 ? affines[matrix * AFFINE + 3 * column + row] : Number(column === 3);
  });
}

function primitiveOf(document: Document, mesh: Mesh, { shapes = [] }: Skeleton, accessor: AddAccessor) {
  const { positions, normals, uvs, colors, indices, influences, joints, weights } = mesh;
  const primitive = document
    .createPrimitive()
    .setIndices(accessor("SCALAR", indices.slice()))
    .setAttribute("POSITION", accessor("VEC3", positions.slice()))
    .setAttribute("NORMAL", accessor("VEC3", normals.slice()));
  const flipped = uvs?.map((value, i) => (i % 2 === 1 ? 1 - value : value));
  if (flipped) primitive.setAttribute("TEXCOORD_0", accessor("VEC2", flipped));
  if (colors) primitive.setAttribute("COLOR_0", accessor("VEC3", colors.slice()));

  // Every primitive of a mesh must have the same targets.
  shapes.forEach((name, shape) => {
    const offsets =
      mesh.shapes?.find((own) => own.shape === shape)?.offsets.slice() ?? new Float32Array(positions.length);
    const isSparse = offsets.filter(Boolean).length < offsets.length / 6;
    primitive.addTarget(
      document.createPrimitiveTarget(name).setAttribute("POSITION", accessor("VEC3", offsets).setSparse(isSparse)),
    );
  });

  const length = (4 * positions.length) / 3;
  for (let set = 0; 4 * set < influences; set++) {
    const pick = (values: ArrayLike<number>) => (_: unknown, i: number) => {
      const influence = 4 * set + (i % 4);
      const slot = Math.floor(i / 4) * influences + influence;
      return influence < influences && weights[slot] > 0 ? values[slot] : 0;
    };
    primitive.setAttribute(`JOINTS_${set}`, accessor("VEC4", Uint16Array.from({ length }, pick(joints))));
    primitive.setAttribute(`WEIGHTS_${set}`, accessor("VEC4", Float32Array.from({ length }, pick(weights))));
  }
  return primitive;
}

function addTake(
  document: Document,
  take: Take,
  skeleton: Skeleton,
  { root, joints, skinned }: { root: Node; joints: Node[]; skinned: Node },
  accessor: AddAccessor,
): void {
  const animation = document.createAnimation(take.name);
  const keys = take.times.length;
  const [allTimes, firstTime] = [keys, 1].map((count) => accessor("SCALAR", take.times.slice(0, count)));
  const addChannel = (node: Node, path: GLTF.AnimationChannelTargetPath, times: Accessor, values: Accessor) => {
    const sampler = document.createAnimationSampler().setInput(times).setOutput(values);
    animation
      .addSampler(sampler)
      .addChannel(document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath(path));
  };
  const animate = (node: Node, transforms: Float32Array, index: number) => {
    const stride = transforms.length / keys;
    for (const { path, type, from, width } of CHANNELS) {
      const values = Float32Array.from(
        { length: keys * width },
        (_, i) => transforms[Math.floor(i / width) * stride + index * TRANSFORM + from + (i % width)],
      );
      const isStill = node !== joints[0] && values.every((value, i) => value === values[i % width]);
      addChannel(node, path, isStill ? firstTime : allTimes, accessor(type, isStill ? values.slice(0, width) : values));
    }
  };
  if (take.placements) animate(root, take.placements, 0);
  for (const [joint, node] of joints.entries()) animate(node, take.poses, joint);
  const count = skeleton.shapes?.length ?? 0;
  const weightOf = (_: unknown, i: number) =>
    take.poses[Math.floor(i / count) * skeleton.restPose.length + weightAt(skeleton, i % count)];
  if (count > 0)
    addChannel(skinned, "weights", allTimes, accessor("SCALAR", Float32Array.from({ length: keys * count }, weightOf)));
}
