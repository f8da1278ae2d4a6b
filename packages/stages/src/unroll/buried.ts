import { restBounds } from "@crowdfarm/character";
import { quote, remembering } from "@crowdfarm/common";
import type { Crowd, SetPiece } from "@crowdfarm/crowd";
import { ROTATION, rotated, SCALE } from "@crowdfarm/geometry";

const SAMPLES = 32;
/** The part of its height that an agent may have below a surface. A seat comes up to about a third. */
const SUNK = 0.4;
/** The cosine of the lean beyond which an agent is climbing or flying, and has no ground to speak of. */
const UPRIGHT = 0.9;

/** A vertical line through an agent, and the heights at which the set crosses it. */
interface Plumb {
  x: number;
  z: number;
  feet: number;
  height: number;
  crossings: { y: number; facesUp: boolean }[];
}

/** A warning, if most of a layer's agents stand under the ground on a frame. `eye` is the camera's height. */
export function burialOf(layer: string, crowd: Crowd, frame: number, set: SetPiece[], eye: number): string[] {
  const plumbs = plumbsOf(crowd, frame);
  if (plumbs.length === 0) return [];
  for (const piece of set) addCrossings(plumbs, piece, frame);
  const depths = plumbs.flatMap((plumb) => depthOf(plumb, eye) ?? []).sort((a, b) => a - b);
  if (2 * depths.length <= plumbs.length) return [];
  const depth = Number(depths[depths.length >> 1].toPrecision(2));
  return [
    `on frame ${frame} most agents of ${quote(layer)} are under the ground, by about ${depth} m. ` +
      "Check the layer's height and units against the set's, and that its characters have their feet at y = 0",
  ];
}

function plumbsOf(crowd: Crowd, frame: number): Plumb[] {
  const boundsOf = remembering(restBounds);
  const step = Math.max(1, crowd.count / SAMPLES);
  const agents = Array.from({ length: Math.min(SAMPLES, crowd.count) }, (_, i) => Math.floor(i * step));
  return agents.flatMap((agent) => {
    if (!crowd.isAlive(agent, frame)) return [];
    const transform = crowd.transform(agent, frame, 0);
    const [[x, y, z], [qx, qy, qz, qw]] = [transform, transform.slice(ROTATION)];
    if (rotated([qx, qy, qz, qw], [0, 1, 0])[1] < UPRIGHT) return [];
    const [, lowest, , , highest] = boundsOf(crowd.modelOf(agent));
    const scale = transform[SCALE + 1];
    return { x, z, feet: y + lowest * scale, height: (highest - lowest) * scale, crossings: [] };
  });
}

function addCrossings(plumbs: Plumb[], piece: SetPiece, frame: number): void {
  for (const { mesh, positions: p } of piece.meshes(frame, 0)) {
    const { indices, material } = mesh;
    const { doubleSided, alphaMode } = piece.model.materials[material];
    if (alphaMode !== "opaque") continue;
    for (let corner = 0; corner < indices.length; corner += 3) {
      const [a, b, c] = [3 * indices[corner], 3 * indices[corner + 1], 3 * indices[corner + 2]];
      const [bx, bz, cx, cz] = [p[b] - p[a], p[b + 2] - p[a + 2], p[c] - p[a], p[c + 2] - p[a + 2]];
      // Twice its area as seen from above, and positive where it faces up.
      const area = bz * cx - bx * cz;
      if (area === 0) continue;
      for (const { x, z, crossings } of plumbs) {
        const u = ((z - p[a + 2]) * cx - (x - p[a]) * cz) / area;
        const v = (bz * (x - p[a]) - bx * (z - p[a + 2])) / area;
        if (u < 0 || v < 0 || u + v > 1) continue;
        const y = p[a + 1] + u * (p[b + 1] - p[a + 1]) + v * (p[c + 1] - p[a + 1]);
        crossings.push({ y, facesUp: area > 0 || doubleSided });
      }
    }
  }
}

/**
 * How far its feet are below the ground. That is a surface which cuts through its body, or else, where it has no
 * floor, one between it and the camera. So a roof is no ground.
 */
function depthOf({ feet, height, crossings }: Plumb, eye: number): number | undefined {
  const [hips, head] = [feet + SUNK * height, feet + height];
  const above = crossings.filter(({ y }) => y > hips).sort((a, b) => a.y - b.y);
  const ground = above.find(({ facesUp }) => facesUp);
  if (!ground) return undefined;
  const hasFloor = crossings.some(({ y, facesUp }) => facesUp && y <= hips);
  const isUnder = hasFloor ? ground === above[0] && ground.y < head : ground.y < Math.max(eye, head);
  return isUnder ? ground.y - feet : undefined;
}
