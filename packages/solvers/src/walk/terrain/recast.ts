// The part of recast-navigation that is used. Its own declarations import without file extensions, so they resolve to
// nothing under `nodenext`.

/** Something in WebAssembly's memory, which is only passed back. */
type Handle<Kind> = { readonly kind?: Kind };
type Context = Handle<"context"> & { destroy(): void };
type Heightfield = Handle<"heightfield">;
type Contours = Handle<"contours">;
type Corner = [number, number, number];

interface HeapArray<Values> {
  copy(values: Values): void;
  destroy(): void;
}

export interface CompactHeightfield {
  raw: { get_cells(at: number): unknown; get_spans(at: number): unknown; set_areas(span: number, area: number): void };
  width(): number;
  height(): number;
  spanCount(): number;
}

export interface PolyMesh {
  npolys(): number;
  polys(at: number): number;
  verts(at: number): number;
  regs(polygon: number): number;
}

/** Lengths are in voxels, but for those of `createHeightfield`. */
export interface Recast {
  init(): Promise<void>;
  Raw: { Module: { getPointer(held: unknown): number; HEAPU32: Uint32Array } };
  RecastBuildContext: new () => Context;
  FloatArray: new () => HeapArray<Float32Array>;
  IntArray: new () => HeapArray<Int32Array>;
  UnsignedCharArray: new () => HeapArray<Uint8Array>;
  allocHeightfield(): Heightfield;
  allocCompactHeightfield(): CompactHeightfield;
  allocContourSet(): Contours;
  allocPolyMesh(): PolyMesh;
  freeHeightfield(solid: Heightfield): void;
  freeCompactHeightfield(open: CompactHeightfield): void;
  freeContourSet(contours: Contours): void;
  freePolyMesh(mesh: PolyMesh): void;
  createHeightfield(
    context: Context,
    solid: Heightfield,
    columns: number,
    rows: number,
    low: Corner,
    high: Corner,
    cellSize: number,
    cellHeight: number,
  ): boolean;
  rasterizeTriangles(
    context: Context,
    corners: HeapArray<Float32Array>,
    cornerCount: number,
    indices: HeapArray<Int32Array>,
    areas: HeapArray<Uint8Array>,
    count: number,
    solid: Heightfield,
    mergeWithin: number,
  ): boolean;
  filterLowHangingWalkableObstacles(context: Context, climb: number, solid: Heightfield): void;
  filterLedgeSpans(context: Context, headroom: number, climb: number, solid: Heightfield): void;
  filterWalkableLowHeightSpans(context: Context, headroom: number, solid: Heightfield): void;
  buildCompactHeightfield(
    context: Context,
    headroom: number,
    climb: number,
    solid: Heightfield,
    open: CompactHeightfield,
  ): boolean;
  erodeWalkableArea(context: Context, radius: number, open: CompactHeightfield): boolean;
  buildDistanceField(context: Context, open: CompactHeightfield): boolean;
  buildRegions(context: Context, open: CompactHeightfield, border: number, least: number, merged: number): boolean;
  buildContours(context: Context, open: CompactHeightfield, error: number, longest: number, out: Contours): boolean;
  buildPolyMesh(context: Context, contours: Contours, cornersAPolygon: number, mesh: PolyMesh): boolean;
}

export async function loadRecast(): Promise<Recast> {
  const recast = (await import("recast-navigation")) as unknown as Recast;
  await recast.init();
  return recast;
}
