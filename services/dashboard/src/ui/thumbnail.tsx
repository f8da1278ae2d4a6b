import "./thumbnail.css";
import { useEffect, useState } from "react";
import { usePicture } from "../api/files.ts";
import { useClient } from "../api/session.ts";

/** A row that scrolls by faster than this asks for nothing. */
const SETTLE_MS = 150;

/** Of a run that has succeeded. Without one, or without a preview, it is an empty frame. */
export function Thumbnail({ run }: { run?: string }) {
  const client = useClient();
  const [hasSettled, setHasSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setHasSettled, SETTLE_MS, true);
    return () => clearTimeout(timer);
  }, []);
  const read = () => client.review.thumbnail(run as string);
  const { url } = usePicture(["thumbnail", run], "image/jpeg", read, { enabled: run !== undefined && hasSettled });
  return <span className="thumbnail">{url && <img src={url} alt="" />}</span>;
}
