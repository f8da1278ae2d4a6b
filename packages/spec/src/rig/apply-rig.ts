import { isRecord, quote, spelledAs, suggest } from "@crowdfarm/common";
import { type Fault, fieldName } from "../faults.ts";
import { isEnabled, listOf, mergeOverRig, NAMED_LISTS, nameOf } from "./merge.ts";
import { fillParams, resolveParams } from "./params.ts";
import { needsOf, type Rig } from "./schema.ts";

type Fields = Record<string, unknown>;

export interface Applied {
  /** A spec that needs no rig. It is not checked yet. */
  spec: Fields;
  /** Every parameter's value. */
  params: Fields;
  /** Of the parameters, and of what the shot lacks. */
  faults: Fault[];
  warnings: Fault[];
  /** Turns a fault of `spec` into one of the shot as it was written. What is the rig's alone is put under `rig`. */
  locate(fault: Fault): Fault;
}

/** With no rig, this only applies `enabled`. It changes neither argument, and shares nothing with them. */
export function applyRig(shot: Fields, rig?: Omit<Rig, "show" | "description">): Applied {
  const { rig: use, ...own } = structuredClone(shot);
  const title = rig ? `the rig ${quote(`${rig.name}@${rig.version}`)}` : "";
  const given = isRecord(use) && isRecord(use.params) ? use.params : {};
  const { values, faults } = rig ? resolveParams(rig.params, given, title) : { values: {}, faults: [] as Fault[] };
  const template = fillParams(rig?.template ?? {}, ({ $param }) => (values as Fields)[String($param)]) as Fields;
  const spec = mergeOverRig(template, own);

  for (const { field, noun, name, purpose } of rig ? needsOf(rig) : []) {
    if (listOf(spec[field]).some((entry) => nameOf(entry) === name)) continue;
    faults.push({ field, message: `${title} needs a ${noun} named ${quote(name)}${purpose ? `: ${purpose}` : ""}` });
  }

  /** With no rig, a shot may still have been laid over a base spec. */
  const lacks = (name: string, verb: string, known: string[]) =>
    `${rig ? `${title} has` : "there is"} no ${quote(name)} to ${verb}${known.length > 0 ? `. ${suggest(name, known)}` : ""}`;
  const warnings = NAMED_LISTS.flatMap((field) =>
    listOf(own[field]).flatMap((entry, i) => {
      const name = nameOf(entry) ?? "";
      const isIdle =
        !isEnabled(entry) && Object.keys(entry as Fields).length <= 2 && !namesIn(template[field]).includes(name);
      return isIdle ? { field: fieldName(field, i), message: lacks(name, "disable", namesIn(spec[field])) } : [];
    }),
  );

  /** An entry of the shot's own that lacks the essentials was probably meant to override another. */
  function asOverride(message: string, name: string | undefined, names: string[]): string {
    const [lack] = /^(is required.*|must name a solver|needs either.*)/.exec(message) ?? [];
    const others = names.filter((other) => other !== name);
    if (!lack || name === undefined || !(rig || spelledAs(name, others))) return message;
    return `${lack} (${lacks(name, "override", others)})`;
  }

  /** `field` is within the shot, or within the element that `rigPath` and `shotPath` lead to. */
  function locateIn([base, own, merged]: unknown[], field: string, given: string, rigPath = "", shotPath = ""): Fault {
    // A switch that is true or false has been taken out, so the schemas know of none.
    const message = /^(layers|set|curves|elements|characters)(\[[^\]]+\]|\.[^.]+)\.enabled$/.test(field)
      ? "must be true or false"
      : given;
    const [, list, index, rest] = /^(layers|set|curves|elements)\[(\d+)\](.*)$/s.exec(field) ?? [];
    const blameRig = (where: string) => ({ field: "rig", message: `in ${title}, ${rigPath}${where}: ${message}` });
    if (list === undefined) {
      if (holds(base, field) && !holds(own, field)) return blameRig(field);
      const cast = Object.keys(isRecord(merged) && isRecord(merged.characters) ? merged.characters : {});
      const name = cast.find((name) => field === fieldName("characters", name, "asset"));
      return { field: shotPath + field, message: asOverride(message, name, cast) };
    }
    const [bases, owns, all] = [base, own, merged].map((scene) => listOf(isRecord(scene) && scene[list]));
    const name = nameOf(all[Number(index)]);
    const place = ownPlace(bases, owns, all, Number(index));
    const fromRig = bases.find((entry) => nameOf(entry) === name);
    const [rigField, shotField] = [fieldName(list, name ?? Number(index)), fieldName(list, place)];
    if (list === "elements" && place >= 0 && rest.startsWith("."))
      return locateIn(
        [fromRig, owns[place], all[Number(index)]],
        rest.slice(1),
        message,
        `${rigField}.`,
        `${shotField}.`,
      );
    const isRigs = place < 0 || (holds({ x: fromRig }, `x${rest}`) && !holds({ x: owns[place] }, `x${rest}`));
    if (isRigs) return blameRig(rigField + rest);
    return { field: shotPath + shotField + rest, message: fromRig ? message : asOverride(message, name, namesIn(all)) };
  }
  const locate = ({ field, message }: Fault) => locateIn([template, own, spec], field, message);
  return { spec, params: values, faults, warnings, locate };
}

function namesIn(list: unknown): string[] {
  return listOf(list).flatMap((entry) => nameOf(entry) ?? []);
}

/** Where an entry of a merged list stands in the shot's own, or -1. Those that the shot adds come last, in its order. */
function ownPlace(base: unknown[], own: unknown[], merged: unknown[], index: number): number {
  const unused = new Set(base.map(nameOf));
  const added = own.flatMap((entry, place) => (!unused.delete(nameOf(entry)) && isEnabled(entry) ? [place] : []));
  const firstAdded = merged.length - added.length;
  return index >= firstAdded
    ? added[index - firstAdded]
    : own.findIndex((entry) => nameOf(entry) === nameOf(merged[index]));
}

/** Whether a document has a field, given as a fault names it. */
function holds(document: unknown, field: string): boolean {
  let value = document;
  for (const [, plain, bracketed] of field.matchAll(/\.?([^.[]+)|\[(\d+|"(?:[^"\\]|\\.)*")\]/g)) {
    const key = plain ?? JSON.parse(bracketed);
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return false;
    value = Reflect.get(value, key);
  }
  return field !== "";
}
