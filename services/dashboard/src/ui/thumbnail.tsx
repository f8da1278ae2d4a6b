import "./thumbnail.css";
import { use } from "react";
import { usePicture } from "../api/files.ts";
import { useClient } from "../api/session.ts";
import { IsScrolling } from "./data-table.tsx";

/** Of a run that has succeeded. Without one, or without a preview, it is an empty frame. */
export function Thumbnail({ run }: { run?: string }) {
  const client = useClient();
  // A row that only scrolls by asks for nothing.
  const isScrolling = use(IsScrolling);
  const read = () => client.review.thumbnail(run as string);
  const { url } = usePicture(["thumbnail", run], "image/jpeg", read, { enabled: run !== undefined && !isScrolling });
  return <span className="thumbnail">{url && <img src={url} alt="" />}</span>;
}
