import { writeFile } from "node:fs/promises";
import { counted, InputError, messageOf } from "@crowdfarm/common";
import type { PictureKind, SelectRequest } from "@crowdfarm/spec/api";
import { callService } from "../connection.ts";
import { note, print, printJson } from "../terminal/print.ts";
import { table } from "../terminal/words.ts";

export async function picture(runId: string, frame: number, kind: PictureKind, { out }: { out: string }) {
  const png = await callService((client) => client.review.picture(runId, frame, kind));
  await writeFile(out, png).catch((error) => {
    throw new InputError(`Cannot write ${out}: ${messageOf(error)}`);
  });
}

export async function pick(runId: string, frame: number, x: number, y: number, { json }: { json?: boolean }) {
  const agent = await callService((client) => client.review.pick(runId, frame, x, y));
  if (json) return printJson({ agent });
  if (!agent) return print("No agent is at that pixel.");
  const facts = { ...agent, clip: agent.clip ?? "rest pose", gltf: agent.gltf ?? "none" };
  const rows = Object.entries(facts).map(([key, value]) => [key, [value ?? "not known yet"].flat().join(", ")]);
  print(...table(rows));
}

export async function select(runId: string, { json, ...request }: SelectRequest & { json?: boolean }) {
  const selection = await callService((client) => client.review.select(runId, request));
  if (json) return printJson(selection);
  note(counted(selection.count, "agent"));
  print(...selection.layers.map(({ layer, ids }) => `${layer}\t${ids.join(",")}`));
}
