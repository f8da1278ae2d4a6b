import { lerp, smoothstep, type Vec3 } from "@crowdfarm/geometry";
import { EXPRESSIONS, type Expression, tableOf } from "../recipe/recipe.ts";
import { around, mapRings, type Shape } from "./loft.ts";
import type { Surface } from "./materials.ts";
import type { Skull } from "./skull.ts";

/** How a face is set. Lengths are millimetres, and the rest are parts of 1. */
const AT_REST = {
  jawDrop: 0,
  mouthWidth: 22,
  mouthOpen: 1.8,
  /** How far the mouth's corners are above its middle. */
  corners: 3.5,
  teeth: 0,
  eyesShut: 0,
  browRaise: 0,
  /** How far the brows' inner ends are pulled down. */
  browKnit: 0,
};

export type Face = typeof AT_REST;

const CHANGES: Record<Expression, Partial<Face>> = {
  smile: { mouthWidth: 29, mouthOpen: 5.5, corners: 10, teeth: 1, eyesShut: 0.2, browRaise: 2, jawDrop: 2 },
  shout: { mouthWidth: 22, mouthOpen: 10, corners: 0, teeth: 0.6, browRaise: 6, jawDrop: 15 },
  frown: { mouthWidth: 20, corners: -6, eyesShut: 0.25, browRaise: -3, browKnit: 7 },
  blink: { eyesShut: 1, browRaise: -1 },
};

/** Only the two finest levels have expressions. */
export function expressive(skull: Skull, surface: Surface, draw: (face: Face) => Vec3[][]): Shape {
  const shape = skull.shape(surface, draw(AT_REST));
  if (skull.figure.level > 1) return shape;
  const ringsOf = (face: Face) => skull.place(mapRings(draw(face), (point) => withJaw(face, point)));
  return { ...shape, expressions: tableOf(EXPRESSIONS, (name) => ringsOf({ ...AT_REST, ...CHANGES[name] })) };
}

function withJaw({ jawDrop }: Face, point: Vec3): Vec3 {
  if (jawDrop === 0) return point;
  const [x, y, z] = point;
  return [x, y - jawDrop * (1 - smoothstep(34, 62, y)) * smoothstep(-20, 60, z), z];
}

/** A low dome on the plane z = 0, from its rim to its middle. */
function lens([x, y]: number[], [width, height]: number[], [rim, peak]: number[], segments: number): Vec3[][] {
  const ring = (size: number, z: number) =>
    around(segments, (angle): Vec3 => [x + size * width * Math.cos(angle), y + size * height * Math.sin(angle), z]);
  return [ring(1, rim), ring(0, peak)];
}

/** Eyes, brows and mouth. They lie on the skin, so an expression needs no loops of edges in the skull. */
export function featureShapes(skull: Skull): Shape[] {
  const { recipe, level } = skull.figure;
  if (level === 3) return [];
  const segments = [12, 6, 4][level];
  const feature = (surface: Surface, draw: (face: Face) => Vec3[][]) =>
    expressive(skull, surface, (face) => skull.onFace(draw(face)));
  const bent = (rings: Vec3[][], rise: (x: number) => number) => mapRings(rings, ([x, y, z]) => [x, y + rise(x), z]);

  const eyes = [1, -1].flatMap((side) => {
    const white = ({ eyesShut: shut }: Face) =>
      lens([32 * side, 116], [13.5, lerp(6.8, 0.3, shut)], [0.4, lerp(2.2, 0.6, shut)], segments);
    // Shut, it is the line of the lashes.
    const pupil = ({ eyesShut: shut }: Face) =>
      lens([31.5 * side, 116.6], [lerp(7, 14, shut ** 2), lerp(7, 1.3, shut)], [2.2, 3.2], segments);
    const brow = ({ browRaise, browKnit }: Face) =>
      bent(
        lens([33 * side, 137 + browRaise], [19, 3.6], [0.8, 3.5], segments),
        (x) => -((Math.abs(x) - 36) ** 2) / 110 + (browKnit * (Math.abs(x) - 40)) / 24,
      );
    return [feature("dark", pupil), ...(level < 2 ? [feature("white", white), feature("hair", brow)] : [])];
  });
  if (level === 2) return eyes;

  const lips = (face: Face, rings: Vec3[][]) => bent(rings, (x) => face.corners * (x / face.mouthWidth) ** 2);
  const mouth = (face: Face) => lips(face, lens([0, 46], [face.mouthWidth, face.mouthOpen], [1.6, 2.4], segments));
  // At rest they are within the head.
  const teeth = (face: Face) => {
    const height = face.teeth * 2.7 + 0.2;
    const out = face.teeth > 0 ? 3 : -0.5;
    const size = [face.mouthWidth * (0.4 + 0.34 * face.teeth), height];
    return lips(face, lens([0, 45.4 + face.mouthOpen - height], size, [out, out + 0.6], segments));
  };
  const moustache = ({ corners }: Face) =>
    bent(lens([0, 61], [29, 7], [0.5, 9], segments), (x) => (corners * 0.6 - 9) * (x / 29) ** 2);
  return [
    ...eyes,
    feature("dark", mouth),
    feature("white", teeth),
    ...(recipe.beard === "none" ? [] : [feature("hair", moustache)]),
  ];
}
