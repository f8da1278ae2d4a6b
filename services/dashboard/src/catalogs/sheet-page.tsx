import "./sheet-page.css";
import { messageOf } from "@crowdfarm/common";
import type { Inventory } from "@crowdfarm/spec/api";
import { usePicture } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { Notice } from "../ui/notice.tsx";
import type { Pair } from "./pair-list.ts";

interface Props {
  runId: string;
  path: string;
  layout: Inventory["sheet"];
  pairs: Pair[];
  /** These three go by a character's name. */
  chosen?: string;
  onChoose: (character: string) => void;
  onPoint: (character?: string) => void;
}

/** An animated picture, with a button over each of its tiles. */
export function SheetPage({ runId, path, layout, pairs, chosen, onChoose, onPoint }: Props) {
  const client = useClient();
  const { url, error } = usePicture(["sheet", runId, path], "image/webp", () => client.catalogs.sheet(runId, path));
  if (error) return <Notice tone="bad">{messageOf(error)}</Notice>;
  const columns = Math.min(layout.columns, pairs.length);
  const style = {
    width: `${(100 * columns) / layout.columns}%`,
    gridTemplateColumns: `repeat(${columns}, 1fr)`,
    aspectRatio: (columns * layout.tileWidth) / (Math.ceil(pairs.length / columns) * layout.tileHeight),
  };
  return (
    <div className="sheet-page" style={style}>
      {url && <img src={url} alt={`${pairs[0].clip}, from ${pairs[0].character} on`} />}
      {pairs.map(({ character }) => (
        <button
          key={character}
          type="button"
          title={character}
          aria-pressed={character === chosen}
          ref={character === chosen ? reveal : undefined}
          onClick={() => onChoose(character)}
          onPointerEnter={() => onPoint(character)}
          onPointerLeave={() => onPoint()}
        />
      ))}
    </div>
  );
}

function reveal(tile: HTMLElement | null): void {
  tile?.scrollIntoView({ block: "nearest" });
}
