import { type Mesh, type Model, makeMaterial, rigidWeights, staticModel, withNormals } from "@crowdfarm/character";
import type { Vec3 } from "@crowdfarm/geometry";
import { type Block, type BowlShape, blocksOf, footing, inArc, type Row, rowsOf } from "./tiers.ts";

/** A line across a row, from the field outwards: metres from the field, and above it. */
type Profile = [out: number, height: number][];

/** The built-in clips sit on these benches. */
const BENCH = { behindFeet: 0.22, height: 0.43 };
const PARAPET = { front: 0.5, back: 1.1, depth: 0.15 };
/** How far the front of a tier that overhangs another reaches down. */
const FASCIA = 0.9;
const LONGEST_PIECE = 2.5;

const MATERIALS = [
  makeMaterial("concrete", { color: [0.32, 0.32, 0.31], roughness: 0.95, doubleSided: true, tinted: false }),
  makeMaterial("benches", { color: [0.04, 0.07, 0.16], roughness: 0.5, doubleSided: true, tinted: false }),
];

/** The steps, benches and walls under the seats of a bowl. */
export function standsModel(bowl: BowlShape): Model {
  const [concrete, benches]: Vec3[][] = [[], []];
  const [rows, blocks] = [rowsOf(bowl), blocksOf(bowl)];
  rows.forEach((row, i) => {
    const [front, back] = [footing(row) + BENCH.behindFeet, row.out + row.depth];
    const top = row.height + BENCH.height;
    const bench: Profile = [
      [front, row.height],
      [front, top],
      [Math.max(front, back), top],
    ];
    for (const block of blocks) {
      const aisle = bowl.aisle.width / 2 / block.length(footing(row));
      concrete.push(...swept(bowl, block, row, stepProfile(bowl, row, rows[i - 1]), 0));
      if (aisle < 0.5) benches.push(...swept(bowl, block, row, bench, aisle));
    }
  });
  const meshes = [concrete, benches].map(meshOf).filter(({ indices }) => indices.length > 0);
  return staticModel(meshes, MATERIALS);
}

function stepProfile({ tiers }: BowlShape, { tier, row, out, height, depth }: Row, below: Row | undefined): Profile {
  const { rows, rise, setback } = tiers[tier];
  const floor = below?.height ?? 0;
  const wall = out - PARAPET.depth;
  const foot: Profile = [[wall, setback < 0 && below ? height - FASCIA : floor]];
  const walkway: Profile = setback > PARAPET.depth ? [[out - setback, floor]] : [];
  const parapet: Profile = [
    [wall, height + PARAPET.front],
    [out, height + PARAPET.front],
  ];
  const rising: Profile = row === 0 ? [...walkway, ...foot, ...parapet] : [[out, height - rise]];
  const backWall: Profile = row === rows - 1 ? [[out + depth, height + PARAPET.back]] : [];
  return [...rising, [out, height], [out + depth, height], ...backWall];
}

/** The corners of the quads that a profile makes along a block, but for a share of it at either end. */
function swept(bowl: BowlShape, block: Block, row: Row, profile: Profile, margin: number): Vec3[] {
  const { arc } = bowl.tiers[row.tier];
  const isStraight = block.at(0, 0).heading === block.at(0, 1).heading;
  const pieces = isStraight && !arc ? 1 : Math.max(1, Math.ceil(block.length(footing(row)) / LONGEST_PIECE));
  const along = (piece: number) => margin + ((1 - 2 * margin) * piece) / pieces;
  const corner = (piece: number, point: number): Vec3 => {
    const { x, z } = block.at(profile[point][0], along(piece));
    return [bowl.center[0] + x, bowl.center[1] + profile[point][1], bowl.center[2] + z];
  };
  const isSeated = (piece: number) => {
    const { x, z } = block.at(footing(row), along(piece));
    return inArc(arc, x, z);
  };
  return Array.from({ length: pieces }, (_, piece) => piece)
    .filter((piece) => isSeated(piece) || isSeated(piece + 1))
    .flatMap((piece) =>
      profile.slice(1).flatMap(([out, height], i) => {
        if (out === profile[i][0] && height === profile[i][1]) return [];
        return [corner(piece, i), corner(piece, i + 1), corner(piece + 1, i + 1), corner(piece + 1, i)];
      }),
    );
}

function meshOf(corners: Vec3[], material: number): Mesh {
  const quad = [0, 1, 2, 0, 2, 3];
  return withNormals({
    material,
    positions: Float32Array.from(corners.flat()),
    indices: Uint32Array.from({ length: 1.5 * corners.length }, (_, i) => 4 * Math.floor(i / 6) + quad[i % 6]),
    ...rigidWeights(corners.length),
  });
}
