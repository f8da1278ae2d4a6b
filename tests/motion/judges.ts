// Judges of motion that share no code with it: three.js plays and skins the clips, and assimp reads the BVH files.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import path from "node:path";
import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const { Vector3 } = THREE;

function player(root, animation) {
  const mixer = new THREE.AnimationMixer(root);
  mixer.clipAction(animation).setLoop(THREE.LoopOnce).play().clampWhenFinished = true;
  return (time) => {
    mixer.setTime(time);
    root.updateMatrixWorld(true);
  };
}

/** Gives where assimp puts a joint at a time. */
export async function readInAssimp(file, folder) {
  const glb = path.join(folder, `${path.basename(file)}.glb`);
  execFileSync("assimp", ["export", file, glb, "-fglb2"]);
  const { scene, animations } = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(glb)).buffer, "");
  const seek = player(scene, animations[0]);
  return (joints, time) => {
    seek(time);
    return joints.map((name) => scene.getObjectByName(name).getWorldPosition(new Vector3()));
  };
}

/** One level of a model as three's skinned meshes. Each vertex has its rest place, and the joint that it mostly follows. */
export function inThree({ skeleton, lods }, lod = 0) {
  const root = new THREE.Group();
  const bones = skeleton.joints.map((_, joint) => {
    const bone = Object.assign(new THREE.Bone(), { name: `bone${joint}` });
    bone.position.fromArray(skeleton.restPose, joint * 10);
    bone.quaternion.fromArray(skeleton.restPose, joint * 10 + 3);
    bone.scale.fromArray(skeleton.restPose, joint * 10 + 7);
    return bone;
  });
  for (const [joint, bone] of bones.entries()) (bones[skeleton.parents[joint]] ?? root).add(bone);
  root.updateMatrixWorld(true);
  const inverses = bones.map((_, joint) => {
    const column = (i) => [
      ...skeleton.inverseBinds.subarray(joint * 12 + i * 3, joint * 12 + i * 3 + 3),
      i === 3 ? 1 : 0,
    ];
    return new THREE.Matrix4().fromArray([0, 1, 2, 3].flatMap(column));
  });

  const meshes = lods[lod].map(({ positions, joints, weights, influences, indices }) => {
    const count = positions.length / 3;
    const four = (values) =>
      Float32Array.from({ length: count * 4 }, (_, i) =>
        i % 4 < influences ? values[(i >> 2) * influences + (i % 4)] : 0,
      );
    const geometry = new THREE.BufferGeometry()
      .setAttribute("position", new THREE.BufferAttribute(positions, 3))
      .setAttribute("skinIndex", new THREE.BufferAttribute(four(joints), 4))
      .setAttribute("skinWeight", new THREE.BufferAttribute(four(weights), 4));
    const mesh = new THREE.SkinnedMesh(geometry);
    mesh.bind(new THREE.Skeleton(bones, inverses), new THREE.Matrix4());
    const vertices = Array.from({ length: count }, (_, i) => {
      const own = weights.subarray(i * influences, (i + 1) * influences);
      const now = () => mesh.getVertexPosition(i, new Vector3());
      return { now, rest: now(), joint: skeleton.joints[joints[i * influences + own.indexOf(Math.max(...own))]] };
    });
    const triangles = Array.from({ length: indices.length / 3 }, (_, i) =>
      [0, 1, 2].map((k) => vertices[indices[3 * i + k]]),
    );
    return { vertices, triangles };
  });

  const play = ({ times, poses }) => {
    const size = poses.length / times.length;
    const tracks = bones.flatMap(({ name }, joint) => {
      const values = (at, width) =>
        Float32Array.from(
          { length: times.length * width },
          (_, i) => poses[Math.floor(i / width) * size + joint * 10 + at + (i % width)],
        );
      return [
        new THREE.VectorKeyframeTrack(`${name}.position`, times, values(0, 3)),
        new THREE.QuaternionKeyframeTrack(`${name}.quaternion`, times, values(3, 4)),
      ];
    });
    return player(root, new THREE.AnimationClip("clip", -1, tracks));
  };
  return {
    vertices: meshes.flatMap(({ vertices }) => vertices),
    triangles: meshes.flatMap(({ triangles }) => triangles),
    placeOf: (joint) => bones[skeleton.joints.indexOf(joint)].getWorldPosition(new Vector3()),
    play,
  };
}

/** Metres: a vertex lower than this is on the ground. */
const TOUCH = 0.004;

/**
 * The furthest that any vertex of a sole moves while it is on the ground, how far any sinks below it, and the share of
 * the time for which some vertex is on it. It is sampled off the keys.
 */
export function judgeFeet(body, clip) {
  const floor = body.vertices.reduce((low, { rest }) => Math.min(low, rest.y), Infinity);
  const underside = body.vertices.filter(({ rest }) => rest.y < floor + 0.01);
  const soles = underside.filter((_, i) => i % Math.ceil(underside.length / 80) === 0);
  const seek = body.play(clip);
  const landings = new Map();
  const judged = { slide: 0, sunk: 0, grounded: 0 };
  const samples = Math.ceil(clip.duration * 37);
  for (let sample = 0; sample < samples; sample++) {
    const time = (clip.duration * sample) / samples;
    seek(time);
    for (const vertex of soles) {
      const { x, y, z } = vertex.now();
      const place = new THREE.Vector2(x, z + (clip.gait?.speed ?? 0) * time);
      if (y - floor > TOUCH) landings.delete(vertex);
      else if (!landings.has(vertex)) landings.set(vertex, place);
      judged.slide = Math.max(judged.slide, place.distanceTo(landings.get(vertex) ?? place));
      judged.sunk = Math.max(judged.sunk, floor - y);
    }
    if (landings.size > 0) judged.grounded += 1 / samples;
  }
  return judged;
}

/**
 * How deep a built-in body's arms are in its trunk at some moments: how far the trunk's surface lies beyond the deepest
 * vertex of an arm, on a ray from the spine. The upper half of the upper arm is joined to the trunk, and left out.
 */
export function judgeArms(body, clip, samples) {
  const trunk = body.triangles.filter((corners) => corners.every(({ joint }) => /^(Hips|Spine|Chest)$/.test(joint)));
  const corners = [...new Set(trunk.flat())];
  const upper = body.vertices.filter(({ joint }) => joint === "LeftUpperArm").map(({ rest }) => rest.y);
  const middle = (Math.min(...upper) + Math.max(...upper)) / 2;
  const arms = body.vertices.filter(({ joint, rest }) => /Arm|Hand/.test(joint) && rest.y < middle);
  const seek = body.play(clip);
  const hit = new Vector3();
  return Array.from({ length: samples }, (_, sample) => {
    seek((clip.duration * (sample + 0.5)) / samples);
    const places = new Map(corners.map((corner) => [corner, corner.now()]));
    const surface = trunk.map((triangle) => triangle.map((corner) => places.get(corner)));
    const bounds = new THREE.Box3().setFromPoints([...places.values()]);
    const spine = new THREE.Line3(body.placeOf("Hips"), body.placeOf("Neck"));
    let deepest = 0;
    for (const point of arms.map(({ now }) => now()).filter((place) => bounds.containsPoint(place))) {
      const outwards = point.clone().sub(spine.closestPointToPoint(point, true, new Vector3()));
      const ray = new THREE.Ray(point, outwards.normalize());
      for (const [a, b, c] of surface) {
        if (ray.intersectTriangle(a, b, c, false, hit)) deepest = Math.max(deepest, hit.distanceTo(point));
      }
    }
    return deepest;
  });
}
