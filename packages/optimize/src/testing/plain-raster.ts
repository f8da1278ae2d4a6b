import { transformPoint } from "@crowdfarm/geometry";

/**
 * The reference for the kernel's raster: a ray through each pixel's centre against each triangle, in doubles. Each
 * pixel lists its hits, nearest first, with how many pixels inside its triangle's edges each lies.
 */
export function castRays(triangles, { toScreen, near, far }, { left, top, right, bottom }, slack) {
  const corners = triangles.map(({ points }) => points.map((point) => transformPoint(toScreen, 0, point)));
  const pixels = [];
  for (let y = top + 0.5; y < bottom; y++) {
    for (let x = left + 0.5; x < right; x++) {
      const hits = corners.flatMap((own, triangle) => {
        const edges = own.map((_, corner) => edge(own[(corner + 1) % 3], own[(corner + 2) % 3], x, y));
        const total = edges[0].volume + edges[1].volume + edges[2].volume;
        const depth = edges.reduce((sum, { volume }, corner) => sum + (volume / total) * own[corner][2], 0);
        const inside = Math.min(...edges.map(({ volume, slope }) => (Math.sign(total) * volume) / slope));
        const shows = inside > -slack && depth >= near && depth <= far && (total < 0 || triangles[triangle].bothSides);
        return shows ? { triangle, depth, inside } : [];
      });
      pixels.push(hits.sort((a, b) => a.depth - b.depth));
    }
  }
  return pixels;
}

/** The volume that a pixel's ray spans with an edge, and how fast that changes from pixel to pixel. */
function edge([aX, aY, aZ], [bX, bY, bZ], x, y) {
  const [across, down] = [aY * bZ - aZ * bY, aZ * bX - aX * bZ];
  return { volume: across * x + down * y + aX * bY - aY * bX, slope: Math.hypot(across, down) };
}

/** Whether any pixel that a footprint touches, grown by a pixel, holds nothing nearer. */
export function plainCouldShow({ rect, pixels }, { left, top, right, bottom, nearest }) {
  for (let y = Math.max(rect.top, Math.floor(top) - 1); y < Math.min(rect.bottom, Math.floor(bottom) + 2); y++) {
    for (let x = Math.max(rect.left, Math.floor(left) - 1); x < Math.min(rect.right, Math.floor(right) + 2); x++) {
      if (pixels.nearness[(y - rect.top) * pixels.stride + x - rect.left] <= (1 + 1e-5) / nearest) return true;
    }
  }
  return false;
}
