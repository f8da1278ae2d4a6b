import { attributesOf } from "@crowdfarm/modifiers/plan";
import type { RootSpawn } from "@crowdfarm/place";
import { qualifiedName } from "@crowdfarm/place/plan";
import type { SettledContacts } from "@crowdfarm/solvers";
import {
  type Carrots,
  clipsOfMotion,
  isSolverName,
  type Motion,
  type SolverName,
  solverPlans,
  TRAVEL,
} from "@crowdfarm/solvers/plan";
import {
  agentCount,
  type ClipChoice,
  type ElementSpec,
  elementsOf,
  type LayerSpec,
  placedElements,
  type Shot,
  type SimulatedLayer,
  simulatedRange,
} from "@crowdfarm/spec";
import type { PieceUse, Prepared, PreparedPiece } from "../prepare/plan.ts";
import { offsetPlacement } from "../prepare/timing.ts";
import { type Inputs, numbered, role } from "../roles.ts";
import { BYTES_PER_TRACK_FRAME, crowdMemoryMb, type ShotPlan } from "../shot-plan.ts";
import { clipsOf, type NamedClips, namedClips } from "./clips.ts";

const SIMULATE_VERSION = 5;

/** Frames to a stored chunk of the crowd cache. It is no shot's own, since shots share a simulation. */
export const CACHE_CHUNK = 16;

export interface SimulateParams {
  solver: SolverName;
  params: Record<string, unknown>;
  /** With the seed, these pick the random numbers. */
  layer: string;
  element?: string;
  seed: number;
  fps: number;
  first: number;
  last: number;
  cast: {
    name: string;
    of?: string;
    weight: number;
    clips: (ClipChoice & { weight: number; alias?: string })[];
    named: NamedClips;
  }[];
  motion?: Motion;
  carrots?: Carrots;
  contacts?: SettledContacts;
  /** Whether to measure how agents travel, for the modifiers. */
  travel?: true;
  /** On the layer's own frames. Scenery is visible and still. */
  set: { name: string; use: PieceUse; isScenery: boolean }[];
  curves: Shot["curves"];
  /** Each is the input `role.crowd` of its index plus 1. Its frame is this layer's plus `shift`. */
  layers?: { name: string; shift: number; range: [first: number, last: number] }[];
  /** A set piece is one shape. A layer of placements has one for each element, which may spawn others. */
  buildings?: { name: string; shapes: PieceUse[][]; spawns: RootSpawn[][] }[];
}

export const buildingRole = {
  placements: (building: number) => `building${building}/placements`,
  piece: (building: number, shape: number) => (piece: number) => `building${building}/shape${shape}/set${piece}`,
};

function versionFor(solver: SolverName): string {
  return `${SIMULATE_VERSION}+${solver}.${solverPlans[solver].version}`;
}

export const SIMULATE_VERSIONS = Object.keys(solverPlans).filter(isSolverName).map(versionFor);

/** For each agent, beyond its cache: a pack's spheres, a walker's mind and feet, a flood's fluid and the frames that it smooths over, and twice a chunk of offsets for ten chains. */
function workingBytes({ solver, params, contacts }: SimulatedLayer, fps: number): number {
  const flood =
    solver === "flood"
      ? 4000 * Number(params.simulations) + 6 * BYTES_PER_TRACK_FRAME * Number(params.smoothing) * fps
      : 0;
  const pack = solver === "pack" ? 700 : 0;
  const walk = solver === "walk" ? 12_000 : 0;
  return pack + walk + flood + (contacts ? 2 * CACHE_CHUNK * 10 * 34 * contacts.joints : 0);
}

interface Simulated {
  job: string;
  /** At most. */
  agentCount: number;
}

const jobsOf = (pieces: PreparedPiece[]) => pieces.map(({ job }) => job);
const isScenery = ({ visible, use: { placement } }: PreparedPiece) =>
  visible && placement.keys.length === 1 && !placement.clock;

/** Plans each layer's simulation once, when it is first asked for. So those that it avoids come before it. */
export class Simulations {
  readonly #plan: ShotPlan;
  readonly #prepared: Prepared;
  readonly #planned = new Map<SimulatedLayer, Simulated>();

  constructor(plan: ShotPlan, prepared: Prepared) {
    this.#plan = plan;
    this.#prepared = prepared;
  }

  /** A layer of the shot, or of an element. */
  of(layer: SimulatedLayer, element?: ElementSpec): Simulated {
    const simulated = this.#planned.get(layer) ?? this.#add(layer, element);
    this.#planned.set(layer, simulated);
    return simulated;
  }

  #add(spec: SimulatedLayer, element: ElementSpec | undefined): Simulated {
    const plan = this.#plan;
    const { shot } = plan;
    const { motion } = spec;
    const {
      setPieces = [],
      guides = [],
      clips: solverClips = [],
      wholeSet,
      curves = [],
      layers = [],
      buildings = [],
    } = solverPlans[spec.solver].needs(spec.params);
    const isAmong = (needed: { name: string }[], { name }: { name: string }) => needed.some((own) => own.name === name);
    const pieces = this.#prepared.pieces.get(element?.name) ?? [];
    const solverSet = pieces.filter(
      (piece) => isAmong([...setPieces, ...guides], piece) || (wholeSet && isScenery(piece)),
    );
    const usual = pieces.filter((piece) => isScenery(piece) || solverSet.includes(piece)).map(({ name }) => name);
    const contacts = spec.contacts && {
      ...spec.contacts,
      on: spec.contacts.on ?? usual,
      blend: this.#blendOf(spec, element),
    };
    const set = pieces.filter((piece) => solverSet.includes(piece) || contacts?.on.includes(piece.name));
    const { range, offset } = this.#timeOf(spec, element);
    const inputs: Inputs = { ...this.#castInputs(spec, 0), ...numbered(jobsOf(set), role.setPiece) };

    const others = ((element ?? shot).layers as SimulatedLayer[]).filter((other) => isAmong(layers, other));
    const otherParams = others.map((other, index) => {
      Object.assign(inputs, this.#castInputs(other, index + 1), {
        [role.crowd(index + 1)]: this.of(other, element).job,
      });
      const time = this.#timeOf(other, element);
      return { name: other.name, shift: time.offset - offset, range: time.range };
    });
    const buildingParams = [...new Set(buildings.map(({ name }) => name))].map((name, index) => {
      const placements = element ? undefined : this.#prepared.placements.get(name);
      const { shapes, spawns } = placements
        ? this.#buildingsOf(name)
        : { shapes: [pieces.filter((piece) => piece.name === name)], spawns: [[]] };
      if (placements) inputs[buildingRole.placements(index)] = placements;
      for (const [shape, own] of shapes.entries())
        Object.assign(inputs, numbered(jobsOf(own), buildingRole.piece(index, shape)));
      return { name, spawns, shapes: shapes.map((own) => own.map(({ use }) => ({ placement: use.placement }))) };
    });

    const count = agentCount(spec, range, plan.checked);
    const watched = others.reduce((sum, other) => sum + this.of(other, element).agentCount, 0);
    const characters = spec.characters.map(({ name }) => name);
    const job = plan.add<SimulateParams>(qualifiedName(element?.name, spec.name), {
      stage: "simulate",
      version: versionFor(spec.solver),
      params: {
        solver: spec.solver,
        params: spec.params,
        layer: spec.name,
        element: element?.name,
        seed: spec.seed ?? shot.seed,
        fps: shot.fps,
        first: range[0],
        last: range[1],
        cast: spec.characters.map(({ name, weight }) => ({
          name,
          of: shot.characters[name].of,
          weight,
          clips: clipsOf(plan, spec, name).map(({ asked, clip, weight }) => ({
            ...clip,
            weight,
            alias: asked === clip.name ? undefined : asked,
          })),
          named: namedClips(plan, name, [...(motion ? clipsOfMotion(motion) : []), ...solverClips]),
        })),
        motion,
        carrots: spec.carrots,
        contacts,
        travel: this.#needsTravel(spec, element) || undefined,
        set: set.map((piece) => ({
          name: piece.name,
          use: { placement: offsetPlacement(piece.use.placement, offset) },
          isScenery: isScenery(piece) && solverSet.includes(piece),
        })),
        curves: (element ?? shot).curves.filter((curve) => isAmong(curves, curve)),
        layers: otherParams.length > 0 ? otherParams : undefined,
        buildings: buildingParams.length > 0 ? buildingParams : undefined,
      },
      inputs,
      memoryMb:
        crowdMemoryMb([{ agentCount: count, characters }], CACHE_CHUNK) +
        (watched * 2 * CACHE_CHUNK * BYTES_PER_TRACK_FRAME) / 2 ** 20 +
        (count * workingBytes(spec, shot.fps)) / 2 ** 20,
    });
    return { job, agentCount: count };
  }

  #timeOf(layer: SimulatedLayer, element: ElementSpec | undefined) {
    if (element) return { range: element.frames, offset: 0 };
    const { time } = layer as LayerSpec;
    return { range: simulatedRange(time, this.#plan.shot.frames), offset: time.offset };
  }

  #castInputs({ characters }: SimulatedLayer, layer: number): Inputs {
    const jobs = characters.map(({ name }) => this.#prepared.characters.get(name) as string);
    return numbered(jobs, (character) => role.character(layer, character));
  }

  /** By element of a layer: the pieces that make it a building, and the spawns that lead to further buildings. */
  #buildingsOf(name: string): { shapes: PreparedPiece[][]; spawns: RootSpawn[][] } {
    const { shot } = this.#plan;
    const layer = shot.layers.find((known) => known.name === name);
    if (layer?.solver !== "place") throw new Error(`${name} places nothing`);
    const hullOf = ({ name, hull }: ElementSpec) =>
      (this.#prepared.pieces.get(name) ?? []).filter((piece) => hull?.includes(piece.name) ?? piece.visible);
    const builds = ({ name }: ElementSpec) =>
      elementsOf(shot, { ...layer, elements: [{ name, weight: 1 }], placements: [] }).some((it) => hullOf(it).length);
    // Other spawns are left out, so that changing them simulates nothing.
    const elements = elementsOf(shot, layer).filter((it, i) => i < placedElements(layer).length || builds(it));
    const spawns = elements.map(({ spawn }) =>
      spawn.flatMap(({ element: name, position, rotation, scale, depth, share }) => {
        const element = elements.findIndex((it) => it.name === name && builds(it));
        return element >= 0 && share > 0 ? { element, position, rotation, scale, depth } : [];
      }),
    );
    return { shapes: elements.map(hullOf), spawns };
  }

  /** The layers of the shot that it plays in. */
  #hostsOf(layer: SimulatedLayer, element: ElementSpec | undefined): LayerSpec[] {
    const { shot } = this.#plan;
    return shot.layers.filter((own) => (element ? elementsOf(shot, own).includes(element) : own === layer));
  }

  /** An element is simulated once, so it is for the first layer that places it. */
  #blendOf(layer: SimulatedLayer, element: ElementSpec | undefined): LayerSpec["blend"] {
    return this.#hostsOf(layer, element).at(0)?.blend ?? "local";
  }

  /** Whether the modifiers of any layer that it plays in ask how its agents travel. */
  #needsTravel(layer: SimulatedLayer, element: ElementSpec | undefined): boolean {
    return this.#hostsOf(layer, element).some(({ modifiers }) =>
      attributesOf(modifiers).some((name) => TRAVEL.includes(name)),
    );
  }
}
