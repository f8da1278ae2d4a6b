import { InputError, isRecord } from "@crowdfarm/common";
import { isStorable } from "@crowdfarm/farm";
import {
  type AssetSummary,
  applyRig,
  assetFields,
  type CheckedShot,
  checkShot,
  type Fault,
  NOT_A_SPEC,
  parseWithFaults,
  readLibraryName,
  rigUseSchema,
  SpecError,
  showOf,
} from "@crowdfarm/spec";
import type { Sources } from "@crowdfarm/spec/api";
import { usableSummaries } from "./assets.ts";
import type { Caller } from "./caller.ts";
import { describeVersion, findEntry, findVersion, type Kind } from "./repository/entries.ts";
import type { LibraryContent } from "./repository/library.ts";
import type { RigContent } from "./repository/rigs.ts";
import type { Studio } from "./studio.ts";

/** A spec as it was posted, and all that it came to. */
export interface Resolved {
  spec: Record<string, unknown>;
  /** It names no rig and no library asset, so it means the same for ever. */
  resolved: Record<string, unknown>;
  sources: Sources;
  checked: CheckedShot;
}

/** A version to use in place of the blessed one. */
export interface Trial {
  kind: Kind;
  name: string;
  version: number;
  /** And in place of a pinned one too. */
  overPins?: boolean;
}

/** Fills in rigs and library assets. One serves a whole batch, so that a blessing cannot change half of it. */
export class Resolver {
  readonly #studio: Studio;
  readonly #trial: Trial | undefined;
  readonly #known = new Map<string, Promise<unknown>>();

  constructor(studio: Studio, trial?: Trial) {
    this.#studio = studio;
    this.#trial = trial;
  }

  /** The caller must be allowed the spec's show. Throws a `SpecError` whose fields are those of the spec as it was posted. */
  async resolve(spec: unknown): Promise<Resolved> {
    if (!isRecord(spec)) throw new SpecError([NOT_A_SPEC]);
    const show = showOf(spec);
    const rig = spec.rig === undefined ? undefined : await this.#rigOf(spec.rig, show);
    const applied = applyRig(spec, rig?.content);
    const { assets, summaries, faults } = await this.resolveAssets(applied.spec, show);
    try {
      const checked = checkShot(applied.spec, summaries, faults);
      if (applied.faults.length > 0) throw new SpecError([]);
      const warnings = [...applied.warnings, ...checked.warnings.map(applied.locate)];
      const sources = { rig: rig ? { ...rig.source, params: applied.params } : null, assets };
      return { spec, resolved: applied.spec, sources, checked: { ...checked, warnings } };
    } catch (error) {
      if (!(error instanceof SpecError)) throw error;
      // While a parameter is wrong or a need unmet, the faults in the rig's own fields follow from that.
      const others = error.faults
        .map(applied.locate)
        .filter(({ field }) => applied.faults.length === 0 || field !== "rig");
      throw new SpecError([...applied.faults, ...others]);
    }
  }

  /** Puts ids in place of the spec's `lib:` names, and finds the summaries of all that it names. */
  async resolveAssets(spec: Record<string, unknown>, show: string | undefined) {
    const assets = new Map<string, Sources["assets"][number]>();
    const faults: Fault[] = [];
    for (const { field, value, replace } of assetFields(spec)) {
      const named = readLibraryName(value);
      if (!named) continue;
      try {
        const { source, content } = await this.#find<LibraryContent>("asset", named, show);
        assets.set(value, { ...source, asset: content.asset });
        replace(content.asset);
      } catch (error) {
        faults.push(faultOf(field, error));
      }
    }
    const ids = [
      ...new Set(assetFields(spec).flatMap(({ value }) => (/^sha256:\w+$/.test(value) ? [value] : []))),
    ].sort();
    const summaries: ReadonlyMap<string, AssetSummary> =
      ids.length === 0 ? new Map() : await this.#once([show, ids], () => usableSummaries(this.#studio, ids, show));
    return { assets: [...assets.values()], summaries, faults };
  }

  async #rigOf(given: unknown, show: string | undefined) {
    const { data: use, faults } = parseWithFaults(rigUseSchema, given);
    if (!use)
      throw new SpecError(faults.map(({ field, message }) => ({ field: field ? `rig.${field}` : "rig", message })));
    try {
      return await this.#find<RigContent>("rig", use, show);
    } catch (error) {
      const unnamed = show === undefined ? [{ field: "show", message: "must be a name" }] : [];
      throw new SpecError([...unnamed, faultOf("rig", error)]);
    }
  }

  async #find<Content>(
    kind: Kind,
    { name, version: pin }: { name: string; version?: number },
    show: string | undefined,
  ) {
    if (!isStorable(name)) throw new InputError("The name holds a NUL or a broken character.");
    const trial = this.#trial?.kind === kind && this.#trial.name === name ? this.#trial : undefined;
    const wanted = trial && (pin === undefined || trial.overPins) ? trial.version : pin;
    const shot: Caller = { user: "", role: "read", shows: show === undefined ? [] : [show] };
    const entry = await this.#once([kind, name, show], () => findEntry(this.#studio, shot, { kind, name, show }));
    const content = await this.#once([entry.id, wanted], async () =>
      describeVersion<Content>(entry, await findVersion(this.#studio, entry, wanted)),
    );
    return { content, source: { name, show: content.show, version: content.version, pinned: pin !== undefined } };
  }

  #once<Found>(key: unknown[], find: () => Promise<Found>): Promise<Found> {
    const text = JSON.stringify(key);
    if (!this.#known.has(text)) this.#known.set(text, find());
    return this.#known.get(text) as Promise<Found>;
  }
}

function faultOf(field: string, error: unknown): Fault {
  if (!(error instanceof InputError)) throw error;
  return { field, message: error.message[0].toLowerCase() + error.message.slice(1) };
}
