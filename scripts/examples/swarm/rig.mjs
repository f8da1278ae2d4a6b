import { Document, NodeIO } from "@gltf-transform/core";
import { Euler, MathUtils, Matrix4, Quaternion, Vector3 } from "three";
import { DURATION, joints } from "./anatomy.mjs";

const KEYS = 32;

/** A mesh on the creature's moving joints. Each point has four `influences`, and a vector in each of `looks`. */
export function riggedGlb(name, points, indices, influences, looks = {}) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor("", buffer).setType(type).setArray(array);
  const floats = (type, rows) => accessor(type, Float32Array.from(rows.flatMap((row) => [...row])));

  const holders = Uint8Array.from(influences, ({ joint }) => joint);
  const weights = Float32Array.from(influences, ({ weight }) => weight);
  const primitive = document
    .createPrimitive()
    .setMaterial(document.createMaterial(name).setMetallicFactor(0).setRoughnessFactor(0.55))
    .setIndices(accessor("SCALAR", Uint16Array.from(indices)))
    .setAttribute("JOINTS_0", accessor("VEC4", holders))
    .setAttribute("WEIGHTS_0", accessor("VEC4", weights));
  for (const [semantic, rows] of Object.entries({ POSITION: points, ...looks }))
    primitive.setAttribute(semantic, floats("VEC3", rows));

  const unbind = ({ at }) => new Matrix4().makeTranslation(new Vector3(...at).negate()).elements;
  const skin = document.createSkin(name).setInverseBindMatrices(floats("MAT4", joints.map(unbind)));
  const animation = document.createAnimation("struggle");
  const times = Array.from({ length: KEYS + 1 }, (_, key) => (DURATION * key) / KEYS);
  const input = accessor("SCALAR", Float32Array.from(times));
  const nodes = new Map();
  for (const { name, parent, at, turn } of joints) {
    const origin = joints.find((other) => other.name === parent)?.at ?? [0, 0, 0];
    const node = document.createNode(name).setTranslation(at.map((value, axis) => value - origin[axis]));
    nodes.set(name, node);
    nodes.get(parent)?.addChild(node);
    skin.addJoint(node);
    if (!turn) continue;
    const turns = times.map((time) => new Quaternion().setFromEuler(new Euler(...turn(time).map(MathUtils.degToRad))));
    const sampler = document.createAnimationSampler().setInput(input).setOutput(floats("VEC4", turns));
    const channel = document.createAnimationChannel().setTargetNode(node).setTargetPath("rotation").setSampler(sampler);
    animation.addSampler(sampler).addChannel(channel);
  }

  const body = document.createNode(name).setSkin(skin).setMesh(document.createMesh(name).addPrimitive(primitive));
  document.getRoot().setDefaultScene(document.createScene().addChild(nodes.get("root")).addChild(body));
  return new NodeIO().writeBinary(document);
}
