import { grouped } from "./words.ts";

const KIB = 2 ** 10;
const MIB = 2 ** 20;

/** The most that crowdfarm takes of each thing. docs/limits.md states them, and a test holds it to this table. */
export const LIMITS = {
  /** Of any request but a spec or an upload. */
  bodyBytes: 64 * KIB,
  /** The default. Nearly five times what asking after each of 104 shots once a second takes. */
  requestsPerMinute: 30_000,
  /** Pictures and glTF files of recipes, which one API process makes one at a time. */
  waitingRecipes: 32,
  /** In one API process. Each holds a socket, and up to 256 KiB for a client that does not read. */
  eventStreams: 1000,

  /** As it is written, and again with its aliases expanded. */
  specBytes: 4 * MIB,
  /** Parsing takes time in proportion, and the service answers nobody meanwhile. */
  specValues: 250_000,
  specDepth: 64,
  /** With anchors. Resolving them takes time in proportion to the square of their number. */
  specAliases: 10_000,

  frames: 100_000,
  layers: 256,
  elements: 256,
  placements: 1_000_000,
  /** Generations of spawns below a placement or an agent. */
  spawnDepth: 16,
  /** With every member of every cast. Each is a job to prepare and another to write. */
  characters: 2000,
  agents: 5_000_000,
  /** Agents times simulated frames, which is what a crowd cache grows with. */
  agentFrames: 10_000_000_000,
  imageSide: 8192,
  /** With these, a spec's edits stay within `specValues`, so that it can be posted again. */
  edits: 2000,
  editedAgents: 25_000,
  promotedAgents: 1000,

  /** Characters times clips. The inventory's one job holds a row for each. */
  catalogPairs: 500_000,

  batchShots: 1000,
  batchJobs: 200_000,

  jobs: 20_000,
  jobInputs: 1_000_000,
  jobParamBytes: 256 * MIB,

  /** All the files of one asset are held in memory while they are probed. */
  uploadBytes: 1024 * MIB,
  uploadFiles: 1000,
  /** Just under the longest string that Node can hold. */
  textFileBytes: 500 * MIB,
  tableColumns: 1000,
  decodedBytes: 2048 * MIB,
  /** Cutting a face into triangles can take time in proportion to the square of this. */
  faceVertices: 10_000,
  triangles: 20_000_000,
  /** Import takes time in proportion to the square of the depth. */
  nodeDepth: 1000,
  /** USD references that lead through one another, or point instancers within one another. */
  usdChain: 100,
  /** Meshes number their joints in 16 bits. */
  joints: 65_535,
  /** Joints times keys: 400 MB of poses. */
  clipTransforms: 10_000_000,
  /** Of a clip that the spec makes, after its trim. Retargeting holds about 1 MB for each. */
  clipSeconds: 600,
  texturePixels: 16_384 ** 2,
  assetPixels: 256 * 4096 ** 2,
} as const;

export type Limit = keyof typeof LIMITS;

export function limitFigure(limit: Limit): string {
  const most = LIMITS[limit];
  if (!limit.endsWith("Bytes")) return grouped(most);
  return most < MIB ? `${most / KIB} KiB` : `${most / MIB} MiB`;
}

/** How every refusal names its limit: `the limit of 256 layers`. */
export function theLimit(limit: Limit, what = ""): string {
  return `the limit of ${limitFigure(limit)} ${what}`.trimEnd();
}
