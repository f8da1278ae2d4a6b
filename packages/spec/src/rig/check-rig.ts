import { isRecord, quote, suggest } from "@crowdfarm/common";
import type { AssetSummary } from "@crowdfarm/importers/summary";
import { checkShot } from "../check-shot.ts";
import { type Fault, fieldName, parseWithFaults, SpecError } from "../faults.ts";
import { isEnabled, listOf, mergeOverRig, NAMED_LISTS, nameOf } from "./merge.ts";
import { fillParams } from "./params.ts";
import { needsOf, type Rig, rigSchema } from "./schema.ts";

type Fields = Record<string, unknown>;

/** Checks all but the template's values. Throws a `SpecError` that lists every fault. */
export function parseRig(document: unknown): Rig {
  if (!isRecord(document))
    throw new SpecError([{ field: "", message: "a rig is a mapping of fields, such as name, params and template" }]);
  const { data: rig, faults } = parseWithFaults(rigSchema, document);
  const known = isRecord(document.params) ? Object.keys(document.params) : [];
  fillParams(document.template, ({ $param: name, ...others }, path) => {
    const fault = (message: string) => faults.push({ field: fieldName("template", ...path), message });
    if (Object.keys(others).length > 0) fault("`$param` must stand alone in its mapping");
    else if (typeof name !== "string") fault("`$param` takes a parameter's name");
    else if (!known.includes(name)) fault(`there is no parameter ${quote(name)}. ${suggest(name, known)}`);
  });
  if (!rig || faults.length > 0) throw new SpecError(faults);
  return rig;
}

const STAND_INS: Record<string, Fields> = {
  set: { box: [1, 1, 1] },
  curves: {
    points: [
      [0, 0, 0],
      [1, 0, 0],
    ],
  },
};

/** What is wrong here depends on the shot's own frames. */
const UP_TO_THE_SHOT = /^(layers\[\d+\]\.time|preview\.frames|render\.frames)$/;

/**
 * The rig on a bare shot, with its defaults and with every entry enabled, so that most faults show when it is published.
 * Once the spec's `lib:` assets are resolved, `check` throws a `SpecError` for them.
 */
export function trialShot(rig: Rig) {
  /** The fields that only a shot can fill. */
  const open: string[] = [];
  const template = fillParams(rig.template, ({ $param }, path) => {
    const { default: value } = rig.params[String($param)];
    if (value === undefined) open.push(fieldName(...path));
    return value;
  }) as Fields;
  const entries = [
    ...NAMED_LISTS.flatMap((field) => listOf(template[field])),
    ...Object.values(template.characters ?? {}),
  ];
  for (const entry of entries) if (!isEnabled(entry)) Object.assign(entry as Fields, { enabled: true });
  for (const { field, name } of needsOf(rig)) {
    const list = template[field] ?? [];
    if (Array.isArray(list) && !list.some((entry) => nameOf(entry) === name))
      template[field] = [...list, { name, ...STAND_INS[field] }];
  }
  const camera = { keys: [{ frame: 1, position: [0, 0, 1], lookAt: [0, 0, 0] }] };
  const spec = mergeOverRig({ characters: {}, ...template }, { show: "trial", shot: "trial", frames: "1", camera });

  const isRigs = ({ field, message }: Fault) =>
    !(UP_TO_THE_SHOT.test(field) && /the shot/.test(message)) &&
    !(
      field === "layers" &&
      listOf(template.layers).length === 0 &&
      /^(is required|must have at least)/.test(message)
    ) &&
    !open.some(
      (unfilled) =>
        field.startsWith(unfilled) || (unfilled.startsWith(field) && unfilled.lastIndexOf(".") === field.length),
    );

  function check(summaries: ReadonlyMap<string, AssetSummary>, found: Fault[]): void {
    const faults = faultsOfShot(spec, summaries, found).filter(isRigs);
    if (faults.length > 0)
      throw new SpecError(faults.map(({ field, message }) => ({ field: `template.${field}`, message })));
  }
  return { spec, check };
}

function faultsOfShot(spec: Fields, summaries: ReadonlyMap<string, AssetSummary>, found: Fault[]): Fault[] {
  try {
    checkShot(spec, summaries, found);
    return [];
  } catch (error) {
    if (error instanceof SpecError) return error.faults;
    throw error;
  }
}
