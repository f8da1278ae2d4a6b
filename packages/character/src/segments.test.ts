import { Euler, Matrix4, Quaternion, Vector3 } from "three";
import { expect, it } from "vitest";
import { decomposeAffine, splitBySkin } from "./index.ts";

const affineOf = ({ elements }) => elements.filter((_, i) => i % 4 !== 3);
const composed = (t) =>
  affineOf(
    new Matrix4().compose(new Vector3().fromArray(t), new Quaternion().fromArray(t, 3), new Vector3().fromArray(t, 7)),
  );

it.for([
  [1, 1, 1],
  [2, 0.5, 3],
  [-1, 2, 1],
  [0, 2, 1],
  [2, 0, 1],
  [0, 0, 3],
  [0, 2, 0],
  [0, 0, 0],
])("decomposes a matrix that scales by %j, %j and %j", (scale) => {
  const matrix = composed([1, 2, 3, ...new Quaternion().setFromEuler(new Euler(2, -1, 0.4)).toArray(), ...scale]);
  const transform = [];
  decomposeAffine(matrix, 0, transform, 0);
  expect(composed(transform)).toEqual(matrix.map((value) => expect.closeTo(value, 9)));
});

it("cuts a segment for each joint that carries a triangle, and shares those of one shape", () => {
  const inverseBinds = Float32Array.from(
    [0, 1, 2, 3].flatMap((y) => affineOf(new Matrix4().makeTranslation(0, -y, 0))),
  );
  const triangle = (y, width) => [0, y, 0, width, y, 0, 0, y + 1, 0];
  const positions = Float32Array.from([...triangle(0, 1), ...triangle(2, 1), ...triangle(3, 2)]);
  const mesh = {
    material: 0,
    positions,
    normals: positions.map((_, i) => (i % 3 === 2 ? 1 : 0)),
    indices: Uint32Array.from({ length: 9 }, (_, i) => i),
    influences: 2,
    joints: Uint16Array.from([0, 2, 3].flatMap((joint) => [1, joint, 1, joint, 1, joint])),
    weights: Float32Array.of(0, 1, 0, 1, 0, 1, 0.9, 0.1, 0, 1, 0.4, 0.6, 0, 1, 0, 1, 0, 1),
  };
  const { segments, pieces } = splitBySkin({ inverseBinds }, [mesh]);
  expect(segments.map(({ joint, piece, isRigid }) => [joint, piece, isRigid])).toEqual([
    [0, 0, true],
    [2, 0, false],
    [3, 1, true],
  ]);
  expect([...pieces[1][0].positions]).toEqual(triangle(0, 2));
});
