import "./thumbnail.css";
import { use, useEffect, useState } from "react";
import { usePicture } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { IsScrolling } from "./data-table.tsx";

const SETTLE_MS = 200;

/** A row that only scrolls by, or that the next key of a search takes away, asks for nothing. */
function useHasSettled(): boolean {
  const [hasStayed, setHasStayed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setHasStayed, SETTLE_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return !use(IsScrolling) && hasStayed;
}

/** Of a run that has succeeded. Without one, or without a preview, it is an empty frame. */
export function Thumbnail({ run }: { run?: string }) {
  const client = useClient();
  const hasSettled = useHasSettled();
  const read = () => client.review.thumbnail(run as string);
  const { url } = usePicture(["thumbnail", run], "image/jpeg", read, { enabled: run !== undefined && hasSettled });
  return <span className="thumbnail">{url && <img src={url} alt="" />}</span>;
}
