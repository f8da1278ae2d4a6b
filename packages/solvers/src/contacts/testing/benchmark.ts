// The figures in docs/animation.md: npx tsx packages/solvers/src/contacts/testing/benchmark.ts
import { COURSES, follow, judge } from "./courses.ts";

const table = Object.entries(COURSES).map(([name, course]) => {
  const run = follow(course);
  const [fixed, plain] = [run.after, run.before].map((crowd) => judge(course, run, crowd));
  const millimetres = (key) => [key, `${(1000 * fixed[key]).toFixed(1)} (${(1000 * plain[key]).toFixed(0)})`];
  return [name, Object.fromEntries(["gap", "slide", "depth", "jump"].map(millimetres))];
});
console.table(Object.fromEntries(table));

for (const name of ["Walking on hills", "Turning, between walk and run"]) {
  const count = 100;
  const start = process.cpuUsage();
  const { after, frames } = follow({ ...COURSES[name], count });
  const { user, system } = process.cpuUsage(start);
  const { rows, joints, values } = after.frame(frames).offsets;
  const bytes = (rows.byteLength + joints.byteLength + values.byteLength) / count;
  console.log(
    `${name}: ${Math.round((user + system) / (count * (frames + 2)))} µs and ${bytes} bytes an agent on a frame`,
  );
}
