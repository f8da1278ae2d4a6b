import {
  bakeScales,
  combineByMaterial,
  type Material,
  type Model,
  type Texture,
  weightAt,
  withShapes,
} from "@crowdfarm/character";
import { Binder } from "./binding.ts";
import { fileFault } from "./faults.ts";
import { JointTree } from "./joint-tree.ts";
import type { Animation, Bind, Part, Scene } from "./scene.ts";

/** The model that some parts and animations of a scene make. `levels` holds the parts of each LOD, and `kept` further joints. */
export function assemble(
  scene: Scene,
  levels: readonly Part[][],
  animations: readonly Animation[],
  kept: Bind[] = [],
): Model {
  const moving = new Set([...animations.flatMap(({ channels }) => channels), ...kept].map(({ node }) => node));
  const moves = (node: number) => scene.nodes[node].isJoint || moving.has(node);

  // Skins go first, because they fix the mesh space to which rigid parts adapt.
  const binder = new Binder(scene.nodes, moves);
  const ordered = [true, false].flatMap((skinned) => levels.flat().filter((part) => part.skinned === skinned));
  const bound = new Map(ordered.map((part) => [part, binder.bind(part)]));
  const unbound = kept.filter(({ node }) => !binder.binds.some((bind) => bind.node === node));
  const tree = new JointTree(scene, [...binder.binds, ...unbound], moves);

  const lods = levels.map((parts) =>
    combineByMaterial(parts.flatMap((part) => bound.get(part) ?? [])).map((mesh) => ({
      ...mesh,
      joints: mesh.joints.map((bind) => tree.jointOfBind[bind]),
    })),
  );
  const { materials, textures, shapes = [] } = scene;
  const sampled = animations.map((animation) => tree.clipOf(animation, shapes.length));
  const clips = sampled.map(({ weights: _weights, ...clip }) => clip);
  const jointed = bakeScales(withoutUnused({ skeleton: tree.skeleton, clips, lods, materials, textures }));
  const model = withWeights(
    jointed,
    shapes,
    sampled.map(({ weights }) => weights),
  );

  const { restPose, inverseBinds } = model.skeleton;
  const arrays = [
    restPose,
    inverseBinds,
    ...model.clips.map((clip) => clip.poses),
    ...lods.flat().flatMap(({ positions, normals, uvs = positions }) => [positions, normals, uvs]),
    ...lods
      .flat()
      .flatMap((mesh) => mesh.shapes?.flatMap(({ offsets, normals = offsets }) => [offsets, normals]) ?? []),
  ];
  if (!arrays.every((values) => values.every(Number.isFinite))) {
    throw fileFault(scene.file, "its transforms are too large to compute with. Look for a stray scale or position.");
  }
  return model;
}

/** Each clip's `weights` are one for each shape, key by key. */
function withWeights(model: Model, shapes: string[], weights: Float32Array[]): Model {
  if (shapes.length === 0) return model;
  const skeleton = withShapes(model.skeleton, shapes);
  const [was, size] = [model.skeleton.restPose.length, skeleton.restPose.length];
  const clips = model.clips.map((clip, i) => {
    const poses = new Float32Array(clip.times.length * size);
    for (const key of clip.times.keys()) {
      poses.set(skeleton.restPose, key * size);
      poses.set(clip.poses.subarray(key * was, (key + 1) * was), key * size);
      for (const shape of shapes.keys())
        poses[key * size + weightAt(skeleton, shape)] = weights[i][key * shapes.length + shape];
    }
    return { ...clip, poses };
  });
  return { ...model, skeleton, clips };
}

function withoutUnused(model: Model): Model {
  const used = [...new Set(model.lods.flat().map((mesh) => mesh.material))].sort((a, b) => a - b);
  const textures: Texture[] = [];
  const renumber = (index: number) => {
    const texture = model.textures[index];
    const known = textures.findIndex(({ bytes }) => Buffer.compare(bytes, texture.bytes) === 0);
    return known >= 0 ? known : textures.push(texture) - 1;
  };
  const materials = used.map((index) => withTextures(model.materials[index], renumber));
  const lods = model.lods.map((meshes) => meshes.map((mesh) => ({ ...mesh, material: used.indexOf(mesh.material) })));
  return { ...model, lods, materials, textures };
}

export function withTextures(material: Material, renumber: (texture: number) => number): Material {
  const maps = Object.entries(material.maps).map(([slot, map]) => [slot, { ...map, texture: renumber(map.texture) }]);
  return { ...material, maps: Object.fromEntries(maps) };
}
