// An <img> or a link cannot send a token, so pictures and downloads are fetched, and shown from memory.
import { useQuery } from "@tanstack/react-query";
import { useLayoutEffect, useState } from "react";

export function blobOf(parts: Uint8Array[], type = "application/octet-stream"): Blob {
  return new Blob(parts as Uint8Array<ArrayBuffer>[], { type });
}

/** A picture that never changes under its key. `url` is undefined until it has come. */
export function usePicture(key: unknown[], type: string, read: () => Promise<Uint8Array>, { enabled = true } = {}) {
  const { data, error, isPending } = useQuery({
    queryKey: ["picture", ...key],
    queryFn: async () => blobOf([await read()], type),
    enabled,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 60_000,
  });
  const [url, setUrl] = useState<string>();
  useLayoutEffect(() => {
    const made = data && URL.createObjectURL(data);
    setUrl(made);
    return () => {
      if (made) URL.revokeObjectURL(made);
    };
  }, [data]);
  return { url, error, isPending };
}

/** Long enough for the browser to have begun writing the file. */
const SAVING_MS = 60_000;

export async function saveFile(name: string, content: Blob | AsyncIterable<Uint8Array>): Promise<void> {
  const parts: Blob[] = [];
  // The browser can keep a blob on disk, which it cannot do with the bytes.
  if (content instanceof Blob) parts.push(content);
  else for await (const bytes of content) parts.push(blobOf([bytes]));
  const href = URL.createObjectURL(new Blob(parts, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}
