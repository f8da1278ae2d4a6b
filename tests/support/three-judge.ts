import { samplePose, skinningMatrices, skinPositions } from "@crowdfarm/character";
import { MeshoptDecoder } from "meshoptimizer/decoder";
import { AnimationMixer, LoopOnce, Matrix4, MeshBasicMaterial, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

// three.js as an independent judge. It shares no code with the importers.

export async function loadInThree({ main, files }) {
  const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder).register((parser) => {
    // Under Node three can neither fetch a buffer nor decode an image.
    const loadBuffer = parser.loadBuffer.bind(parser);
    parser.loadBuffer = async (index) => {
      const { uri } = parser.json.buffers[index];
      if (uri === undefined) return loadBuffer(index);
      return new Uint8Array(files.get(uri) ?? Buffer.from(uri.split(",")[1], "base64")).buffer;
    };
    return { name: "headless", loadMaterial: async () => new MeshBasicMaterial() };
  });
  const { scene, animations, cameras } = await loader.parseAsync(new Uint8Array(files.get(main)).buffer, "");
  const mixer = new AnimationMixer(scene);

  /** Plays some animations to a time in the file. With none, the scene is at rest. */
  const pose = (playing = [], time = 0) => {
    mixer.stopAllAction();
    for (const animation of playing) {
      const action = mixer.clipAction(animation).setLoop(LoopOnce).play();
      action.clampWhenFinished = true;
    }
    mixer.setTime(time);
    scene.updateMatrixWorld(true);
  };
  const points = (playing = [], time = 0) => {
    pose(playing, time);
    return worldPoints(scene);
  };
  const rootTravel = (animation) => {
    const [from, to] = [0, animation.duration].map((time) => {
      pose([animation], time);
      return scene.getObjectByProperty("isBone", true).getWorldPosition(new Vector3());
    });
    return to.sub(from).toArray();
  };
  return { scene, animations, cameras, pose, points, rootTravel };
}

function worldPoints(scene) {
  const points = [];
  const point = new Vector3();
  scene.traverse((mesh) => {
    if (!mesh.isMesh) return;
    const { index, attributes } = mesh.geometry;
    mesh.userData.used ??= index ? [...new Set(index.array)] : [...Array(attributes.position.count).keys()];
    for (let instance = 0; instance < (mesh.isInstancedMesh ? mesh.count : 1); instance++) {
      const matrix = new Matrix4();
      if (mesh.isInstancedMesh) mesh.getMatrixAt(instance, matrix);
      matrix.premultiply(mesh.matrixWorld);
      for (const vertex of mesh.userData.used) {
        mesh.getVertexPosition(vertex, point).applyMatrix4(matrix);
        points.push(point.x, point.y, point.z);
      }
    }
  });
  return points;
}

/** With no clip, the rest pose. */
export function modelPoints(model, clip = undefined, time = 0, lod = 0) {
  const pose = model.skeleton.restPose.slice();
  if (clip) samplePose(clip, time, pose);
  const skinning = skinningMatrices(model.skeleton, pose);
  return [].concat(...model.lods[lod].map((mesh) => Array.from(skinPositions(mesh, skinning))));
}

/** A pairing that is this close needs no search for a closer one. */
const CLOSE = 5e-6;

/**
 * The furthest that a point of either set is from the other set, since importing merges and reorders vertices. It may
 * overstate by `CLOSE`. `pairs` remembers the nearest points from one pose to the next, which saves most searches.
 */
export function hausdorff(a, b, pairs = [[], []]) {
  return Math.max(furthest(a, b, pairs[0]), furthest(b, a, pairs[1]));
}

function furthest(from, to, nearest) {
  const distance = (p, q) =>
    Math.sqrt((from[p] - to[q]) ** 2 + (from[p + 1] - to[q + 1]) ** 2 + (from[p + 2] - to[q + 2]) ** 2);
  let worst = 0;
  for (let p = 0; p < from.length; p += 3) {
    nearest[p / 3] ??= 0;
    let best = distance(p, nearest[p / 3]);
    for (let q = 0; q < to.length && best > CLOSE; q += 3) {
      if (Math.abs(from[p + 1] - to[q + 1]) >= best || distance(p, q) >= best) continue;
      best = distance(p, q);
      nearest[p / 3] = q;
    }
    worst = Math.max(worst, best);
  }
  return worst;
}

export function extent(points, axis) {
  const values = points.filter((_, i) => i % 3 === axis);
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** Parts of a clip that fall between keys. */
const OFF_KEY = [0.137, 0.519, 0.873];

/**
 * The worst distance in metres between a character's vertices and three's, at rest and through every clip, with three's
 * scaled to `height`. The clips in `travelling` have their travel taken out of three's, as import does.
 */
export async function worstError(model, files, { height, travelling = [], parts = OFF_KEY }) {
  const three = await loadInThree(files);
  const [low, high] = extent(three.points(), 1);
  const scaled = (points) => points.map((value) => (value * height) / (high - low));
  const pairs = [[], []];
  let worst = hausdorff(modelPoints(model), scaled(three.points()), pairs);
  if (model.clips.length !== three.animations.length) throw new Error("The clips are not three's");

  three.animations.forEach((animation, i) => {
    const clip = model.clips[i];
    const start = Math.min(...animation.tracks.map((track) => track.times[0]));
    const at = (part) => scaled(three.points([animation], start + part * (animation.duration - start)));
    const travel = travelling.includes(clip.name) ? scaled(three.rootTravel(animation)) : [0, 0, 0];
    for (const part of parts) {
      const expected = at(part).map((value, k) => value - part * travel[k % 3]);
      worst = Math.max(worst, hausdorff(modelPoints(model, clip, part * clip.duration), expected, pairs));
    }
  });
  return worst;
}

/** Positive when the triangles face outwards. */
export function signedVolume({ positions, indices }) {
  const corner = (i) => new Vector3().fromArray(positions, indices[i] * 3);
  let volume = 0;
  for (let i = 0; i < indices.length; i += 3) volume += corner(i).dot(corner(i + 1).cross(corner(i + 2))) / 6;
  return volume;
}
