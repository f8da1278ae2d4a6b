// Sound content of any kind, for the properties of writers.
import fc from "fast-check";

/** A user's text, rich in what means something to a shell, a page or a spreadsheet. */
export const anyText = fc.string({
  unit: fc.constantFrom(..."aZ1é😀 '\"\\,;=+-@<>&#$`{}*", "]]>", "#JOB#"),
  minLength: 1,
  maxLength: 6,
});

/** As a table holds it: with a mark before what a spreadsheet would take for a formula. */
export const asCell = (cell) => (/^[=+@-]/.test(cell) ? `'${cell}` : cell);

const float = (most) => fc.float({ min: -most, max: most, noNaN: true }).map((value) => value + 0);
export const floats = (length, most) => fc.array(float(most), { minLength: length, maxLength: length });

/** Two keys of any poses, at a scale of 1. */
export function anyClip({ joints, restPose }) {
  return floats(2 * 7 * joints.length, 2).map((values) => {
    const transforms = Array.from({ length: values.length / 7 }, (_, i) => {
      const [x, y, z, ...turn] = values.slice(7 * i, 7 * i + 7);
      turn[3] += 3;
      return [x, y, z, ...turn.map((part) => part / Math.hypot(...turn)), 1, 1, 1];
    });
    const weights = [...restPose.subarray(10 * joints.length)];
    const poses = [0, 1].flatMap((key) => [
      ...transforms.slice(key * joints.length, (key + 1) * joints.length).flat(),
      ...weights,
    ]);
    return { name: "take", duration: 1, times: Float32Array.of(0, 1), poses: Float32Array.from(poses) };
  });
}
