// The three ways to ask for a batch.

import { canonicalJson, isRecord, matchesPattern, quote } from "@crowdfarm/common";
import { assetFields, readLibraryName, SpecError } from "@crowdfarm/spec";
import type { BulkRequest, RedistributeRequest, WedgeRequest } from "@crowdfarm/spec/api";
import { ownerOf } from "../assets.ts";
import { type Caller, visibleShows } from "../caller.ts";
import { ConflictError } from "../errors.ts";
import { findEntry, findVersion, type Kind, titleOf, useTerm } from "../repository/entries.ts";
import { Resolver, type Trial } from "../resolver.ts";
import { findShot, latestSpecs, type ShotName } from "../shots.ts";
import type { Studio } from "../studio.ts";
import { checkBatchSize, type Order, refusal, type Selection } from "./submit-batch.ts";

export function bulk(request: BulkRequest): Order {
  const members = request.shots.map((spec, index) => ({ spec, index, ...request.origins?.[index] }));
  return { kind: "bulk", request, select: async () => ({ title: "bulk submission", members }) };
}

/** Each shot that uses the rig or asset, with its own latest spec, on one version of it. */
export function redistribution(
  studio: Studio,
  caller: Caller,
  kind: Kind,
  name: string,
  request: RedistributeRequest,
): Order {
  const { show, sequence, pattern = "*", shots: listed, rig, asset, includePinned } = request;

  async function select(): Promise<Selection> {
    const entry = await findEntry(studio, caller, { kind, name, show });
    const { number: version } = await findVersion(studio, entry, request.version);
    const trial = { kind, name, version, overPins: includePinned };
    const uses = [
      useTerm(kind, name),
      ...(rig ? [useTerm("rig", rig)] : []),
      ...(asset ? [useTerm("asset", asset)] : []),
    ];
    // To a show that has its own of this name, the studio's means nothing.
    const hiding = await studio.db.entry.findMany({ where: { kind, name, id: { not: entry.id } } });
    const scope = { ...visibleShows(caller, ownerOf(entry) ?? show), notIn: hiding.map((other) => other.show) };
    const where = { show: scope, sequence, name: listed && { in: listed }, uses: { hasEvery: uses } };
    const candidates = await studio.db.shot.findMany({ where, select: { id: true, name: true } });
    const ids = candidates.filter((shot) => matchesPattern(shot.name, pattern)).map(({ id }) => id);
    if (ids.length === 0) throw new ConflictError(`No shot that matches uses the ${titleOf(entry)}.`);
    checkBatchSize(ids.length);

    const shots = await latestSpecs(studio, { id: { in: ids } });
    const title = `${kind === "asset" ? "lib:" : ""}${name}@${version}`;
    const selection = { title, trial, members: [], skipped: [], refused: [] } as Required<Selection>;
    for (const { show, shot, revision, spec, sources } of shots) {
      const used =
        kind === "rig" ? (sources.rig ? [sources.rig] : []) : sources.assets.filter((source) => source.name === name);
      if (!includePinned && used.every(({ pinned }) => pinned)) {
        selection.skipped.push({ show, shot, reason: `it is pinned to version ${used[0].version}` });
      } else {
        selection.members.push({
          spec: includePinned ? withPinsMoved(spec, trial) : spec,
          basedOn: [revision],
          earlier: sources,
        });
      }
    }
    for (const shot of new Set(listed?.filter((wanted) => !shots.some((found) => found.shot === wanted)))) {
      const message = `no shot ${quote(shot)} matches and uses the ${titleOf(entry)}`;
      selection.refused.push(refusal({ show: null, shot, index: null }, new SpecError([{ field: "shots", message }])));
    }
    return selection;
  }
  return { kind: "redistribute", request: [kind, name, request], supersedesByDefault: true, select };
}

/** A pin inside a rig cannot be moved, so the trial overrides it for this revision alone. */
function withPinsMoved(spec: Record<string, unknown>, { kind, name, version }: Trial): Record<string, unknown> {
  if (kind === "rig")
    return isRecord(spec.rig) && spec.rig.version !== undefined ? { ...spec, rig: { ...spec.rig, version } } : spec;
  const params = isRecord(spec.rig) && isRecord(spec.rig.params) ? spec.rig.params : {};
  const inParams = Object.entries(params).map(([key, value]) => ({
    value,
    replace: (moved: string) => Reflect.set(params, key, moved),
  }));
  for (const { value, replace } of [...assetFields(spec), ...inParams]) {
    const named = typeof value === "string" ? readLibraryName(value) : undefined;
    if (named?.name === name && named.version !== undefined) replace(`lib:${name}@${version}`);
  }
  return spec;
}

/** One shot, with every combination of the values. */
export function wedge(studio: Studio, caller: Caller, name: ShotName, request: WedgeRequest): Order {
  async function select(): Promise<Selection> {
    const [{ spec, revision, sources }] = await latestSpecs(studio, { id: (await findShot(studio, caller, name)).id });
    const { rig } = spec;
    if (!isRecord(rig))
      throw new ConflictError(`The shot ${quote(name.shot)} uses no rig, so it has no parameters to wedge.`);
    await findVersion(
      studio,
      await findEntry(studio, caller, { kind: "rig", name: String(rig.name), show: name.show }),
      request.version ?? sources.rig?.version,
    );
    const distinct = (values: unknown[]) => [...new Map(values.map((value) => [canonicalJson(value), value])).values()];
    const axes = Object.entries(request.params).map(([param, values]) => [param, distinct(values)] as const);
    checkBatchSize(axes.reduce((count, [, values]) => count * values.length, 1));
    const combinations = axes.reduce<Record<string, unknown>[]>(
      (sofar, [param, values]) => sofar.flatMap((others) => values.map((value) => ({ ...others, [param]: value }))),
      [{}],
    );
    const members = combinations.map((values) => {
      const use = { ...rig, version: request.version ?? rig.version, params: { ...(rig.params as object), ...values } };
      return {
        spec: { ...spec, rig: use },
        wedge: values,
        basedOn: [revision],
        earlier: request.version === undefined ? sources : { ...sources, rig: null },
      };
    });
    await checkValues(studio, members);
    return { title: `${name.shot} over ${axes.map(([param]) => param).join(", ")}`, members };
  }
  return { kind: "wedge", request: [name, request], select };
}

/** A wrong name or value is a fault of the request, and not of one shot among many. */
async function checkValues(studio: Studio, members: Selection["members"]): Promise<void> {
  const resolver = new Resolver(studio);
  const faults = new Map<string, SpecError["faults"][number]>();
  for (const { spec } of members) {
    await resolver.resolve(spec).catch((error: unknown) => {
      if (!(error instanceof SpecError)) throw error;
      for (const { field, message } of error.faults) {
        if (field.startsWith("rig.params")) faults.set(field + message, { field: field.slice("rig.".length), message });
      }
    });
  }
  if (faults.size > 0) throw new SpecError([...faults.values()]);
}
