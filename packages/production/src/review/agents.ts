import { groupBy, quote, suggest } from "@crowdfarm/common";
import { SpecError } from "@crowdfarm/spec";
import type { Agent, Selection, SelectRequest } from "@crowdfarm/spec/api";
import { describeShown, findAgents, numbersIn } from "@crowdfarm/stages/review";
import type { Caller } from "../caller.ts";
import type { Studio } from "../studio.ts";
import { previewBlob, previewJobOf } from "./pictures.ts";
import { notYet, openRun } from "./run-data.ts";

type OpenRun = Awaited<ReturnType<typeof openRun>>;

/** Those that hold a pixel of the region, or else of the frame. */
async function agentsOn(open: OpenRun, frame: number, region: SelectRequest = {}): Promise<Agent[]> {
  const agents = await describeShown(open.data, previewJobOf(open, frame, "ids"), frame);
  if (!agents) throw notYet(open.run, `frame ${frame}`);
  if (!(region.point ?? region.box ?? region.lasso)) return agents;
  const png = await open.data.read((await previewBlob(open, frame, "ids")).sha256);
  const numbers = numbersIn(await (await import("@crowdfarm/review")).decodeRgb(png), region);
  return agents.filter((_, i) => numbers.has(i + 1));
}

export async function listAgents(studio: Studio, caller: Caller, id: string, frame: number) {
  return { agents: await agentsOn(await openRun(studio, caller, id), frame) };
}

export async function pickAgent(studio: Studio, caller: Caller, id: string, frame: number, x: number, y: number) {
  const open = await openRun(studio, caller, id);
  checkPoint(open, [x, y], x < 0 || x >= open.data.shot.camera.resolution[0] ? "x" : "y");
  return { agent: (await agentsOn(open, frame, { point: [x, y] })).at(0) ?? null };
}

function checkPoint({ data }: OpenRun, [x, y]: [number, number], field: string): void {
  const [width, height] = data.shot.camera.resolution;
  if (x >= 0 && x < width && y >= 0 && y < height) return;
  throw new SpecError([{ field, message: `${x}, ${y} is outside the picture, which is ${width} by ${height} pixels` }]);
}

export async function selectAgents(
  studio: Studio,
  caller: Caller,
  id: string,
  request: SelectRequest,
): Promise<Selection> {
  const open = await openRun(studio, caller, id);
  const { layers, characters } = open.data.shot;
  const {
    frame,
    layer,
    character,
    tallerThan = -1,
    shorterThan = Number.POSITIVE_INFINITY,
    visibleFewerThan,
  } = request;
  checkName(
    "layer",
    layer,
    layers.map(({ name }) => name),
  );
  checkName("character", character, Object.keys(characters));
  if (request.point) checkPoint(open, request.point, "point");

  const passes = (agent: Pick<Agent, "layer" | "character" | "heightPx" | "visibleFrames">) => {
    if (visibleFewerThan !== undefined && agent.visibleFrames === null) throw notYet(open.run, "its cull");
    return (
      agent.layer === (layer ?? agent.layer) &&
      agent.character === (character ?? agent.character) &&
      agent.heightPx > tallerThan &&
      agent.heightPx < shorterThan &&
      (visibleFewerThan === undefined || Number(agent.visibleFrames) < visibleFewerThan)
    );
  };
  const found =
    frame === undefined
      ? await findAgents(open.data, passes, layer)
      : (await agentsOn(open, frame, request)).filter(passes);
  if (!found) throw notYet(open.run, "its cull");
  const byLayer = groupBy(found, (agent) => agent.layer);
  const selected = layers.flatMap(({ name }) => {
    const ids = byLayer.get(name)?.map((agent) => agent.id);
    return ids ? { layer: name, ids: ids.sort((a, b) => a - b) } : [];
  });
  return { count: found.length, layers: selected };
}

function checkName(field: string, name: string | undefined, known: string[]): void {
  if (name === undefined || known.includes(name)) return;
  throw new SpecError([{ field, message: `the shot has no ${field} ${quote(name)}. ${suggest(name, known)}` }]);
}
