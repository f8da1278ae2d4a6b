import { Matrix4, Quaternion, Vector3 } from "three";
import { asset } from "./files.ts";

const COMPONENTS = { Int8Array: 5120, Uint8Array: 5121, Int16Array: 5122, Uint16Array: 5123, Float32Array: 5126 };
const TYPES = { 1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4" };

export function turn(axis, degrees) {
  return new Quaternion().setFromAxisAngle(new Vector3(...axis).normalize(), (degrees * Math.PI) / 180).toArray();
}

/** Writes glTF as plain JSON, so that a test can make files that no exporter library would. */
export class GltfBuilder {
  json = { asset: { version: "2.0" }, nodes: [] };
  #chunks = [];

  add(list, item) {
    this.json[list] ??= [];
    return this.json[list].push(item) - 1;
  }

  use(extension) {
    this.add("extensionsUsed", extension);
    return this;
  }

  view(bytes) {
    const byteOffset = Buffer.concat(this.#chunks).length;
    this.#chunks.push(bytes, Buffer.alloc(-bytes.length & 3));
    return this.add("bufferViews", { buffer: 0, byteOffset, byteLength: bytes.length });
  }

  accessor(values, width, normalized = false) {
    const array = Array.isArray(values) ? Float32Array.from(values.flat()) : values;
    const bufferView = this.view(Buffer.from(array.buffer));
    const componentType = COMPONENTS[array.constructor.name];
    return this.add("accessors", {
      bufferView,
      componentType,
      count: array.length / width,
      type: TYPES[width],
      normalized,
    });
  }

  /** A lopsided tetrahedron, 2 tall. */
  mesh(attributes = {}, primitive = {}, name = undefined) {
    const POSITION = this.accessor([0, 0, 0, 0.5, 0.25, 0, 0, 2, 0, 0, 1, 0.75], 3);
    const indices = this.accessor(Uint16Array.of(0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3), 1);
    return this.add("meshes", {
      name,
      primitives: [{ attributes: { POSITION, ...attributes }, indices, ...primitive }],
    });
  }

  /** The tetrahedron on two joints, passing from the first to the second with height. */
  skinnedMesh(attributes = {}, primitive = {}) {
    const JOINTS_0 = this.accessor(
      Uint8Array.from({ length: 16 }, (_, i) => (i % 4 === 1 ? 1 : 0)),
      4,
    );
    const WEIGHTS_0 = this.accessor([1, 0, 0, 0, 0.8, 0.2, 0, 0, 0, 1, 0, 0, 0.4, 0.6, 0, 0], 4);
    return this.mesh({ JOINTS_0, WEIGHTS_0, ...attributes }, primitive);
  }

  node(node, parent = undefined) {
    const index = this.add("nodes", node);
    if (parent !== undefined) this.json.nodes[parent].children = [...(this.json.nodes[parent].children ?? []), index];
    return index;
  }

  /** Bound as the nodes stand now. */
  skin(joints) {
    const worldOf = (index) => {
      if (index < 0) return new Matrix4();
      const { translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = this.json.nodes[index];
      const local = new Matrix4().compose(
        new Vector3(...translation),
        new Quaternion(...rotation),
        new Vector3(...scale),
      );
      return worldOf(this.json.nodes.findIndex((node) => node.children?.includes(index))).multiply(local);
    };
    const inverseBindMatrices = this.accessor(
      joints.map((joint) => worldOf(joint).invert().toArray()),
      16,
    );
    return this.add("skins", { joints, inverseBindMatrices });
  }

  /** Each channel is a node or a JSON pointer, a path, times, values and perhaps an interpolation. */
  animation(name, ...channels) {
    const samplers = channels.map(([, , times, values, interpolation]) => ({
      input: this.accessor(times, 1),
      output: this.accessor(values, values[0].length),
      interpolation,
    }));
    const targetOf = ([node, path]) =>
      path === "pointer" ? { path, extensions: { KHR_animation_pointer: { pointer: node } } } : { node, path };
    return this.add("animations", {
      name,
      samplers,
      channels: channels.map((c, sampler) => ({ sampler, target: targetOf(c) })),
    });
  }

  texture(bytes) {
    return this.add("textures", {
      source: this.add("images", { bufferView: this.view(bytes), mimeType: "image/png" }),
    });
  }

  files(main = "test.gltf") {
    const binary = Buffer.concat(this.#chunks);
    const { nodes } = this.json;
    const roots = [...nodes.keys()].filter((index) => !nodes.some((node) => node.children?.includes(index)));
    const json = {
      scenes: [{ nodes: roots }],
      buffers: [{ uri: "test.bin", byteLength: binary.length }],
      ...this.json,
    };
    return asset({ [main]: JSON.stringify(json), "test.bin": binary });
  }
}

/** A skinned tetrahedron that bends at its knee, under an armature. Each argument overrides parts of a node or mesh. */
export function bender({ armature = {}, hip = {}, knee = {}, attributes = () => ({}) } = {}) {
  const gltf = new GltfBuilder();
  const nodes = { armature: gltf.node({ name: "Armature", ...armature }) };
  nodes.hip = gltf.node({ name: "hip", translation: [0, 0.1, 0], ...hip }, nodes.armature);
  nodes.knee = gltf.node({ name: "knee", translation: [0, 1, 0], ...knee }, nodes.hip);
  nodes.body = gltf.node({
    name: "Body",
    mesh: gltf.skinnedMesh(attributes(gltf)),
    skin: gltf.skin([nodes.hip, nodes.knee]),
  });
  gltf.animation(
    "bend",
    [nodes.knee, "rotation", [0.5, 1, 2], [turn([1, 0, 0], 0), turn([1, 0, 1], 70), turn([0, 1, 1], 160)]],
    [nodes.hip, "rotation", [0.7, 1.3], [turn([0, 0, 1], 10), turn([0, 1, 0], -50)]],
  );
  return { gltf, ...nodes };
}
