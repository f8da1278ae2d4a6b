// The creature's skin: its shape, its weights and its colours.
import { Color, MathUtils, Vector3 } from "three";
import { flesh, joints } from "./anatomy.mjs";
import { riggedGlb } from "./rig.mjs";
import { distanceTo, fieldOf, meshOf } from "./sculpt.mjs";

const TRIANGLES = 13_000;
/** Metres over which one joint's hold on the skin gives way to the next's. */
const FALLOFF = 0.55;
const [BACK, BELLY, HORN, EYE] = ["#2f7f86", "#a9cdb4", "#efe3c4", "#ffe14a"].map((hex) => new Color(hex));

const field = fieldOf(flesh);
const gapTo = (capsules, point) => Math.min(...capsules.map((capsule) => distanceTo(capsule, ...point)));

function normalAt([x, y, z], step = 0.15) {
  const slope = (dx, dy, dz) => field(x + dx, y + dy, z + dz) - field(x - dx, y - dy, z - dz);
  return new Vector3(slope(step, 0, 0), slope(0, step, 0), slope(0, 0, step)).normalize();
}

/** The four joints whose flesh is nearest. */
function influencesAt(point) {
  const nearest = joints
    .map(({ name }, joint) => ({
      joint,
      gap: gapTo(
        flesh.filter((own) => own.joint === name),
        point,
      ),
    }))
    .sort((a, b) => a.gap - b.gap)
    .slice(0, 4);
  const holds = nearest.map(({ gap }) => Math.exp(-gap / FALLOFF));
  const total = holds.reduce((sum, hold) => sum + hold);
  return nearest.map(({ joint }, i) => ({ joint, weight: holds[i] / total }));
}

function colorAt(point) {
  const normal = normalAt(point);
  const near = (stuff) =>
    1 -
    MathUtils.smoothstep(
      gapTo(
        flesh.filter((own) => own.stuff === stuff),
        point,
      ),
      -0.05,
      0.15,
    );
  const underside = MathUtils.smoothstep(normal.z - 0.7 * normal.y - 0.12 * Math.abs(point[0]), 0.3, 0.9);
  // Creases are darker: the field grows more slowly away from them.
  const openness = MathUtils.clamp(field(...normal.multiplyScalar(2).add(new Vector3(...point))) / 2, 0.25, 1);
  return BACK.clone().lerp(BELLY, underside).lerp(HORN, near("horn")).multiplyScalar(openness).lerp(EYE, near("eye"));
}

export async function creatureGlb() {
  const { points, indices } = await meshOf(field, [-18, -3, -35], [18, 40, 19], 0.25, TRIANGLES);
  const looks = { NORMAL: points.map((point) => normalAt(point)), COLOR_0: points.map(colorAt) };
  return riggedGlb("creature", points, indices, points.flatMap(influencesAt), looks);
}
