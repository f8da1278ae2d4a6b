import { isRecord } from "@crowdfarm/common";
import { differences, nameSchema, parseRig, type Rig, trialShot } from "@crowdfarm/spec";
import type { Caller } from "../caller.ts";
import { Resolver } from "../resolver.ts";
import type { Studio } from "../studio.ts";
import { checkPublisher, type EntryName, getVersion, publish } from "./entries.ts";

export type RigContent = Pick<Rig, "params" | "needs" | "template">;

export async function publishRig(studio: Studio, caller: Caller, document: unknown, bless?: boolean) {
  checkPublisher(caller, nameSchema.safeParse(isRecord(document) ? document.show : undefined).data);
  const rig = parseRig(document);
  const { spec, check } = trialShot(rig);
  const { summaries, faults } = await new Resolver(studio).resolveAssets(spec, rig.show);
  check(summaries, faults);
  const { params, needs, template, ...entry } = rig;
  return publish<RigContent>(studio, caller, { ...entry, kind: "rig", content: { params, needs, template }, bless });
}

export async function diffRig(studio: Studio, caller: Caller, entry: EntryName, from: number, to: number) {
  const [before, after] = await Promise.all(
    [from, to].map((version) => getVersion<RigContent>(studio, caller, entry, version)),
  );
  const contentOf = ({ params, needs, template }: RigContent) => ({ params, needs, template });
  return { name: after.name, show: after.show, from, to, changes: differences(contentOf(before), contentOf(after)) };
}
