import { expect, it } from "vitest";
import { layOut } from "./layout.ts";

const job = (name, ...inputs) => ({
  id: `#${name}`,
  name,
  stage: name.split("/")[0],
  inputs: inputs.map((input) => `#${input}`),
});
const previews = Array.from({ length: 20 }, (_, n) => job(`preview/${n}`, "camera", "lod"));
const jobs = [
  job("camera"),
  job("lod", "camera"),
  ...previews,
  job("manifest", "camera", ...previews.map(({ name }) => name)),
];

it("folds a fan-out, and leaves out the edges that longer paths imply", () => {
  const { nodes, edges } = layOut(jobs, () => false);
  expect(nodes.map((node) => node.jobs.length)).toEqual([1, 1, 20, 1]);
  expect(edges.map(({ source, target }) => `${source} > ${target}`)).toEqual([
    "camera > lod",
    "lod > preview:2",
    "preview:2 > manifest",
  ]);
});

it("gives each job of an unfolded fan-out its own place, below its inputs", () => {
  const { nodes, edges } = layOut(jobs, () => true);
  expect(new Set(nodes.map(({ position: { x, y } }) => `${x} ${y}`)).size).toBe(jobs.length);
  expect(edges).toHaveLength(41);
  const heightOf = (id) => nodes.find((node) => node.id === id).position.y;
  for (const { source, target } of edges) expect(heightOf(source)).toBeLessThan(heightOf(target));
});
