interface Span {
  start: number;
  end: number;
}

/** Deals spans among as few lanes as keep them from overlapping. */
export function intoLanes<Item extends Span>(spans: Item[]): Item[][] {
  const lanes: Item[][] = [];
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    const free = lanes.find((lane) => lane[lane.length - 1].end <= span.start);
    if (free) free.push(span);
    else lanes.push([span]);
  }
  return lanes;
}
