import { useMemo, useState } from "react";
import { urls, useUrlState } from "../app/urls.ts";
import { Facts } from "../ui/facts.tsx";
import { figure } from "../ui/format.ts";
import { useKeys } from "../ui/keys.ts";
import { SideLink, SideList } from "../ui/side-list.tsx";
import { Measure } from "./measure.tsx";
import { type InventoryProps, pairsOf, type Tally, tally } from "./pair-list.ts";
import { SheetPage } from "./sheet-page.tsx";

/** One clip, playing on the whole cast. */
export function Sheets({ runId, inventory }: InventoryProps) {
  const [{ clip: name, character }, setUrl] = useUrlState();
  const [pointed, setPointed] = useState<string>();
  const { clips, sheet } = inventory;
  const index = Math.max(
    0,
    clips.findIndex((clip) => clip.name === name),
  );
  const tallies = useMemo(() => tally(inventory, "clip"), [inventory]);
  const pages = useMemo(() => {
    const pairs = pairsOf(inventory).filter(({ clip }) => clip === clips[index].name);
    const size = sheet.charactersPerPage;
    return clips[index].sheets.map((path, page) => ({ path, pairs: pairs.slice(page * size, (page + 1) * size) }));
  }, [inventory, clips, sheet, index]);
  const step = (by: number) => setUrl({ clip: clips.at((index + by) % clips.length)?.name });
  useKeys("Sheets", [
    { keys: ["j"], does: "Next clip", run: () => step(1) },
    { keys: ["k"], does: "Previous clip", run: () => step(-1) },
  ]);
  const pair = pages.flatMap(({ pairs }) => pairs).find((one) => one.character === (pointed ?? character));
  return (
    <div className="split">
      <SideList label="Clips">
        {tallies.map((own, i) => (
          <SideLink
            key={own.name}
            href={urls.catalog(runId, "sheets", { clip: own.name, character })}
            isCurrent={i === index}
          >
            <span className="clip" title={own.name} ref={i === index ? reveal : undefined}>
              {own.name}
            </span>
            <small>{summary(own)}</small>
          </SideLink>
        ))}
      </SideList>
      <div className="fill">
        <div className="toolbar">
          <h2 className="grow clip">{clips[index].name}</h2>
          {pair ? (
            <Facts
              facts={{
                Character: pair.character,
                Gap: pair.gap,
                "Foot slide": pair.gap === null && <Measure pair={pair} of="footSlide" />,
                Penetration: pair.gap === null && <Measure pair={pair} of="penetration" />,
              }}
            />
          ) : (
            <span className="muted">Point at a character. An amber bar marks a fault, and a red one a gap.</span>
          )}
        </div>
        <div className="scroll sheet-pages">
          {pages.map((page) => (
            <SheetPage
              key={page.path}
              {...{ runId, layout: sheet, ...page, chosen: character }}
              onPoint={setPointed}
              onChoose={(chosen) => setUrl({ character: chosen })}
            />
          ))}
        </div>
      </div>
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.parentElement?.scrollIntoView({ block: "nearest" });
}

function summary({ gaps, footSlide, penetration }: Tally): string {
  const counts = Object.entries({ missing: gaps, sliding: footSlide, penetrating: penetration });
  return counts.flatMap(([what, count]) => (count > 0 ? `${figure(count)} ${what}` : [])).join(", ") || "No faults";
}
