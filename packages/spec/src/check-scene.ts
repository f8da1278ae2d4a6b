// The names within a shot or an element. Its layers see its own set, curves and layers, and no others.
import { quote, suggest } from "@crowdfarm/common";
import { type ModelSummary, placementTable } from "@crowdfarm/importers/summary";
import { clipsOfModifiers } from "@crowdfarm/modifiers/plan";
import { agentSpawnSchema, headerFault, placingFields } from "@crowdfarm/place/plan";
import { isSolverName, type SolverNeeds, solverPlans } from "@crowdfarm/solvers/plan";
import { type CurveUse, checkCurves } from "./check-curves.ts";
import { type Cast, checkCarriers, checkCast, checkTips } from "./check-layer-cast.ts";
import { checkKnown, checkName, namesOf } from "./check-names.ts";
import { type Checker, entries, validFields } from "./checker.ts";
import { elementSchema } from "./element.ts";
import { fieldName } from "./faults.ts";
import { shotLayerFields, simulatedFields } from "./layer.ts";
import { hasShape, playingClips, setPieceSchema } from "./set-piece.ts";

type Fields = Record<string, unknown>;

/** What the whole spec has. */
interface Known {
  /** Absent when `characters` is at fault. */
  cast: Cast | undefined;
  elements: string[];
}

interface Scene extends Known {
  set: string[];
  moving: string[];
  /** The set pieces that have only a reference. */
  shapeless: string[];
  curves: string[];
  layers: string[];
  /** Those of its layers that place elements. */
  placing: string[];
}

const BE_STILL = "must be still: give it no keys, and `animation: false`";
const NEEDS_SHAPE = "has only a reference, which is never opened. Give it an asset or a box to stand in for it";

/** `path` leads to an element, or is empty for the shot. */
export function checkScene(checker: Checker, path: PropertyKey[], spec: Fields, known: Known): void {
  const layers = entries(spec.layers);
  const scene: Scene = {
    ...known,
    set: namesOf(checker, [...path, "set"], spec.set, "set pieces"),
    moving: checkSet(checker, path, entries(spec.set)),
    shapeless: entries(spec.set).flatMap((piece) => (piece.reference && !hasShape(piece) ? String(piece.name) : [])),
    curves: namesOf(checker, [...path, "curves"], spec.curves, "curves"),
    layers: namesOf(checker, [...path, "layers"], spec.layers, "layers"),
    placing: layers.flatMap(({ solver, name }) => (solver === "place" ? String(name) : [])),
  };
  checkCurves(checker, [...path, "curves"], spec.curves, layers.flatMap(curvesUsedBy));
  layers.forEach((layer, i) => {
    (layer.solver === "place" ? checkPlacements : checkLayer)(checker, [...path, "layers", i], layer, scene);
    const { set } = validFields({ moshpit: shotLayerFields.moshpit }, layer).moshpit ?? {};
    for (const name of Array.isArray(set) ? set : [])
      checkPiece(checker, fieldName(...path, "layers", i, "moshpit", "set"), name, scene);
  });
  if (path.length === 0) return;
  checkSpawns(checker, path, spec, scene);
  for (const [i, name] of validFields({ hull: elementSchema.shape.hull }, spec).hull?.entries() ?? [])
    checkKnown(checker, fieldName(...path, "hull", i), "set piece", name, scene.set);
}

function checkPiece(checker: Checker, field: string, name: string, { set, shapeless }: Scene): void {
  if (checkKnown(checker, field, "set piece", name, set) && shapeless.includes(name))
    checker.fault(field, `${quote(name)} ${NEEDS_SHAPE}`);
}

function needsOf(layer: Fields): SolverNeeds {
  if (!isSolverName(layer.solver)) return {};
  const plan = solverPlans[layer.solver];
  return plan.needs(validFields(plan.fields, layer));
}

function curvesUsedBy(layer: Fields): CurveUse[] {
  const { curves = [] } = needsOf(layer);
  return curves.map(({ name }) => ({ layer: String(layer.name), curve: name }));
}

/** Returns the names of the pieces that move. */
function checkSet(checker: Checker, path: PropertyKey[], specs: Fields[]): string[] {
  return specs.flatMap((spec, i) => {
    const field = fieldName(...path, "set", i);
    const { name, asset, animation, keys, reference } = validFields(setPieceSchema.shape, spec);
    const file = checker.asset(`${field}.asset`, asset, "model");
    const clips = file?.clips.map((clip) => clip.name) ?? [];
    if (file && animation) checkName(checker, `${field}.animation`, file, "animation", animation, clips);
    const moves = keys !== undefined || playingClips(file, animation).length > 0;
    if (moves && path.length > 0) checker.fault(field, `an element's set piece ${BE_STILL}`);
    if (file?.usd && reference && reference.prim === undefined) checkDefaultPrim(checker, `${field}.reference`, file);
    if (spec.reference && !hasShape(spec) && path.length > 0)
      checker.fault(field, `an element's set piece ${NEEDS_SHAPE}`);
    return moves && name !== undefined ? name : [];
  });
}

/** A reference brings one prim, and the file that it names is probably laid out as its stand-in is. */
function checkDefaultPrim(checker: Checker, field: string, { file, defaultPrim, meshes }: ModelSummary): void {
  const paths = meshes.map(({ names }) => names[names.length - 1]);
  const outside = paths.find((path) => defaultPrim === undefined || !`${path}/`.startsWith(`${defaultPrim}/`));
  if (outside === undefined) return;
  const cause = defaultPrim === undefined ? "has no defaultPrim" : `has ${quote(outside)} outside its defaultPrim`;
  checker.warn(
    field,
    `its stand-in ${quote(file)} ${cause}. If the referenced file is alike, the output will lack meshes that ` +
      "the previews show. Put them under one prim, and name that as `prim`",
  );
}

function checkLayer(checker: Checker, path: PropertyKey[], spec: Fields, scene: Scene): void {
  const characters = validFields({ characters: simulatedFields.characters }, spec).characters?.map(({ name }) => name);
  const { modifiers = [] } = validFields({ modifiers: shotLayerFields.modifiers }, spec);
  const clips = clipsOfModifiers(modifiers).map((clip) => ({
    name: clip.name,
    where: fieldName(...path, "modifiers", ...clip.path),
  }));
  const { clips: own = [] } = needsOf(spec);
  const solvers = own.map(({ field, name }) => ({ name, where: `${fieldName(...path)}.${field}` }));
  if (scene.cast) checkCast(checker, path, spec, scene.cast, clips, solvers);
  checkSpawns(checker, path, spec, scene, characters);
  checkContacts(checker, path, spec, scene, characters);

  const files = characters?.map((name) => scene.cast?.get(name)?.file) ?? [undefined];
  const shapes = [...new Set(files.flatMap((file) => file?.shapes ?? []))];
  modifiers.forEach((modifier, i) => {
    if (files.includes(undefined) || modifier.type !== "expression" || shapes.includes(modifier.shape)) return;
    const message = `none of the layer's characters has the blend shape ${quote(modifier.shape)}`;
    checker.fault(fieldName(...path, "modifiers", i, "shape"), `${message}. ${suggest(modifier.shape, shapes)}`);
  });

  if (!isSolverName(spec.solver)) return;
  const plan = solverPlans[spec.solver];
  const params = validFields(plan.fields, spec);
  const isWhole = Object.keys(params).length === Object.keys(plan.fields).length;
  const fault = isWhole && plan.fault?.(params);
  if (fault) checker.fault(fieldName(...path), fault);
  checkNeeds(checker, fieldName(...path), plan.needs(params), scene, characters);
}

function checkContacts(checker: Checker, path: PropertyKey[], spec: Fields, scene: Scene, characters: string[] = []) {
  const { contacts } = validFields({ contacts: simulatedFields.contacts }, spec);
  if (!contacts) return;
  const own = [...path, "contacts"];
  if (scene.cast) checkTips(checker, own, contacts, characters, scene.cast);
  for (const name of contacts.on ?? []) checkPiece(checker, fieldName(...own, "on"), name, scene);
  if (!contacts.on && scene.set.length === scene.shapeless.length)
    checker.fault(fieldName(...own), "has no set to plant tips on. Add a set piece, such as a ground");
}

function checkNeeds(checker: Checker, layer: string, needs: SolverNeeds, scene: Scene, cast: string[] | undefined) {
  const within = (named: SolverNeeds["layers"] = []) => named.map(({ field, name }) => [`${layer}.${field}`, name]);
  for (const [field, name] of within(needs.characters)) {
    if (cast && !cast.includes(name))
      checker.fault(field, `${quote(name)} is not among the layer's characters. ${suggest(name, cast)}`);
  }
  for (const [field, name] of [...within(needs.setPieces), ...within(needs.guides)])
    checkPiece(checker, field, name, scene);
  for (const [field, name] of within(needs.buildings)) {
    if (scene.set.includes(name)) checkPiece(checker, field, name, scene);
    else checkKnown(checker, field, "set piece or layer of placements", name, [...scene.placing, ...scene.set]);
  }
  for (const [field, name] of [...within(needs.setPieces), ...within(needs.buildings)])
    if (scene.moving.includes(name)) checker.fault(field, `${quote(name)} ${BE_STILL}`);
  for (const [field, name] of within(needs.curves)) checkKnown(checker, field, "curve", name, scene.curves);
  for (const [field, name] of within(needs.layers)) {
    if (checkKnown(checker, field, "layer", name, scene.layers) && scene.placing.includes(name))
      checker.fault(field, `${quote(name)} is placed for the camera, which no simulation sees. Put both in an element`);
  }
  for (const { field, asset, fault } of needs.tables ?? []) {
    const table = checker.asset(`${layer}.${field}`, asset, "table");
    const message = table && fault(table);
    if (message) checker.fault(`${layer}.${field}`, message);
  }
}

/** Of an element, or of a layer with these characters. */
function checkSpawns(checker: Checker, path: PropertyKey[], spec: Fields, scene: Scene, carriers?: string[]): void {
  entries(spec.spawn).forEach((written, i) => {
    const own = [...path, "spawn", i];
    const { data: spawn } = agentSpawnSchema.safeParse(written);
    if (spawn?.element !== undefined)
      checkKnown(checker, fieldName(...own, "element"), "element", spawn.element, scene.elements);
    if (scene.cast) checkCast(checker, own, written, scene.cast);
    if (scene.cast && spawn && carriers) checkCarriers(checker, own, spawn, carriers, scene.cast);
  });
  namesOf(checker, [...path, "spawn"], spec.spawn, "spawns");
}

function checkPlacements(checker: Checker, path: PropertyKey[], spec: Fields, { elements: known }: Scene): void {
  const { elements = [], placements = [], asset } = validFields(placingFields, spec);
  const field = (...steps: PropertyKey[]) => fieldName(...path, ...steps);
  elements.forEach(({ name }, i) => {
    checkKnown(checker, field("elements", Array.isArray(spec.elements) ? i : name), "element", name, known);
  });
  const taken = new Set<number>();
  placements.forEach(({ element, id }, i) => {
    if (element !== undefined) checkKnown(checker, field("placements", i, "element"), "element", element, known);
    if (taken.has(id ?? i)) checker.fault(field("placements", i, "id"), `another placement has the id ${id ?? i}`);
    taken.add(id ?? i);
  });
  const file = checker.asset(field("asset"), asset, "table", "model");
  const table = file && placementTable(file);
  const lacksNodes = file?.kind === "model" && file.format !== "gltf" && file.format !== "usd";
  const fault = table
    ? headerFault(table)
    : lacksNodes && `${quote(file.file)} has no nodes to place at. Use USD, glTF or a CSV`;
  if (fault) checker.fault(field("asset"), fault);
}
