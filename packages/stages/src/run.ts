import type { JobContext, Outputs, RunJob } from "@crowdfarm/farm/graph";

type Stage = (context: JobContext<never>) => Promise<Outputs>;

/** Loaded on first use, so that a process pays only for the stages that it runs. */
const stages = new Map<string, () => Promise<Stage>>([
  ["prepare", async () => (await import("./prepare/run.ts")).prepare],
  ["simulate", async () => (await import("./simulate/run.ts")).simulate],
  ["place", async () => (await import("./place/run.ts")).place],
  ["collide", async () => (await import("./collide/run.ts")).collide],
  ["lod", async () => (await import("./lod/run.ts")).lod],
  ["pose-reuse", async () => (await import("./pose-reuse/run.ts")).poseReuse],
  ["edit", async () => (await import("./edit/run.ts")).edit],
  ["cull", async () => (await import("./cull/run.ts")).cull],
  ["unroll", async () => (await import("./unroll/run.ts")).unroll],
  ["preview", async () => (await import("./preview/run.ts")).preview],
  ["render", async () => (await import("./render/run.ts")).render],
  ["movie", async () => (await import("./movie/run.ts")).movie],
  ["render-manifest", async () => (await import("./render-manifest/run.ts")).renderManifest],
  ["survey", async () => (await import("./catalog/survey.ts")).survey],
  ["sheet", async () => (await import("./catalog/sheet.ts")).sheet],
  ["inventory", async () => (await import("./catalog/inventory.ts")).inventory],
]);

export const runJob: RunJob = async (stage, context) => {
  const load = stages.get(stage);
  if (!load) throw new Error(`there is no stage ${stage}`);
  // A worker takes only jobs of its own stage versions, so their parameters have the shape that its plans give.
  return (await load())(context as JobContext<never>);
};
