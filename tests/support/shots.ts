import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { sha256 } from "@crowdfarm/common";
import { scratchFolder } from "./cli.ts";

export const FANS = {
  name: "fans",
  solver: "stand",
  characters: ["person"],
  count: 6,
  area: { center: [0, 0, 0], size: [6, 4] },
};

export const WALK_CSV = "id,frame,x,y,z\n7,1,0,0,3\n7,3,0.1,0,3\n";

export const walkers = (asset) => ({ name: "walkers", solver: "particles", characters: ["person"], asset });

export const cameraAt = (position) => ({ resolution: [96, 54], keys: [{ frame: 1, position, lookAt: [0, 1, 0] }] });

/** A spec that runs in a moment, for tests of what is around the stages. */
export function tinyShot(changes = {}) {
  return {
    show: "demo",
    shot: "tiny",
    frames: "1-3",
    camera: cameraAt([0, 2, 12]),
    characters: { person: { asset: "builtin:human" } },
    layers: [FANS],
    preview: { frames: "1" },
    ...changes,
  };
}

/** A glTF file of one triangle, and the side file that it refers to at `uri`. */
export function triangleGltf(uri) {
  const gltf = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: "sail", mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [2, 3, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri, byteLength: 36 }],
  };
  return { gltf: JSON.stringify(gltf), bin: Buffer.from(new Float32Array([0, 0, 0, 2, 0, 0, 0, 3, 0]).buffer) };
}

/** Writes files by relative path, and gives back the folder. */
export function writeFiles(folder, files) {
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), content);
  }
  return folder;
}

/** Writes a spec into a new folder, with other files beside it, and gives its path. */
export function specFile(spec, files = {}) {
  return path.join(writeFiles(scratchFolder(), { "shot.yaml": JSON.stringify(spec), ...files }), "shot.yaml");
}

/** Every file under a folder, by relative path, as `view` sees its bytes. */
export function filesIn(folder, view = sha256) {
  const files = readdirSync(folder, { recursive: true }).filter((file) => statSync(path.join(folder, file)).isFile());
  return Object.fromEntries(files.map((file) => [file, view(readFileSync(path.join(folder, file)))]));
}

/** A rig of two layers, whose shots need only a camera, frames and a piece named "ground". */
export function tinyRig(changes = {}, template = {}) {
  return {
    name: "plaza",
    params: { count: { type: "integer", default: 6, min: 1, max: 50 } },
    needs: { set: { ground: "what the fans stand on" } },
    template: {
      characters: { person: { asset: "builtin:human" } },
      layers: [
        { ...FANS, count: { $param: "count" }, area: { ...FANS.area, ground: "ground" } },
        { ...FANS, name: "guards", count: 2 },
      ],
      preview: { frames: "1" },
      ...template,
    },
    ...changes,
  };
}

export function riggedShot(changes = {}) {
  const { characters, layers, preview, ...own } = tinyShot();
  return { ...own, rig: { name: "plaza" }, set: [{ name: "ground", box: [20, 0.1, 20] }], ...changes };
}

export function tinyCatalog(overrides = {}) {
  return {
    show: "demo",
    catalog: "town",
    characters: { person: { asset: "builtin:human" } },
    clips: { stroll: "walk", wave: "wave" },
    sheets: { tileHeight: 48, frames: 3 },
    ...overrides,
  };
}
