import { isRecord, quote } from "@crowdfarm/common";
import { nameSchema, SpecError } from "@crowdfarm/spec";
import type { DeployRequest } from "@crowdfarm/spec/api";
import { type Caller, checkShow } from "../caller.ts";
import { NotFoundError } from "../errors.ts";
import { findEntry } from "../repository/entries.ts";
import { latestSpecs } from "../shots.ts";
import type { Studio } from "../studio.ts";
import type { Submission } from "./submit.ts";

/** The submission that puts a rig on a shot. The shot keeps its own fields, and its pin and parameters if the rig is the same. */
export async function deployment(studio: Studio, caller: Caller, name: string, request: DeployRequest) {
  const [show, shot] = (["show", "shot"] as const).map(
    (field) => request[field] ?? nameSchema.safeParse(request.spec?.[field]).data,
  );
  if (show === undefined || shot === undefined) {
    throw new SpecError([{ field: show === undefined ? "show" : "shot", message: "is required, here or in `spec`" }]);
  }
  checkShow(caller, show);
  await findEntry(studio, caller, { kind: "rig", name, show });
  const [latest] = request.spec ? [] : await latestSpecs(studio, { show, name: shot });
  const own = request.spec ?? latest?.spec;
  if (!own)
    throw new NotFoundError(
      `The show ${quote(show)} has no shot ${quote(shot)}. For a new shot, give its camera and frames as \`spec\`.`,
    );

  const use = isRecord(own.rig) && String(own.rig.name) === name ? own.rig : {};
  const kept = isRecord(use.params) ? use.params : {};
  const { version = use.version ?? null } = request;
  const params = Object.entries({ ...kept, ...request.params }).filter(([, value]) => value !== null);
  const rig = {
    name,
    ...(version !== null && { version }),
    ...(params.length > 0 && { params: Object.fromEntries(params) }),
  };
  return { spec: { ...own, show, shot, rig }, basedOn: latest && [latest.revision] } satisfies Submission;
}
