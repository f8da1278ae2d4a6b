// What a cast costs to draw and to build. Run it with: npx tsx tests/crowd/cast-benchmark.ts [COUNT]
import { buildHuman, triangleCount, withSecondaryMotion } from "@crowdfarm/character";
import { builtinSummaries, characterSchema, expandCharacters, HUMAN } from "@crowdfarm/spec";
import { pack } from "msgpackr";

const count = Number(process.argv[2] ?? 200);

function timed(work) {
  const start = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(start);
  return { result, ms: (user + system) / 1000 };
}

const person = characterSchema.parse({ asset: HUMAN, cast: { count } });
const drawn = timed(() => Object.values(expandCharacters({ person }, builtinSummaries)));
const built = drawn.result.map(({ recipe }) => {
  const { result: model, ms } = timed(() => withSecondaryMotion(buildHuman(recipe)));
  const triangles = model.lods.map((meshes, lod) => [`triangles at level ${lod}`, triangleCount(meshes)]);
  return { "CPU ms to build": ms, kB: pack(model).length / 1000, ...Object.fromEntries(triangles) };
});

console.log(`Drawing ${count} recipes took ${drawn.ms.toFixed(0)} ms of CPU.`);
for (const figure of Object.keys(built[0])) {
  const sorted = built.map((one) => Math.round(one[figure])).sort((a, b) => a - b);
  console.log(`${figure}: least ${sorted[0]}, median ${sorted[count >> 1]}, most ${sorted.at(-1)}`);
}
