/** Answers and events overtake one another, so what is known gives way only to what is no older. */
export function newer<Thing extends { updatedAt: string }>(known: Thing | undefined, heard: Thing): Thing {
  return known && known.updatedAt > heard.updatedAt ? known : heard;
}
