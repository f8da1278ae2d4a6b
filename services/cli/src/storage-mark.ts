import { messageOf } from "@crowdfarm/common";
import type { BlobStore } from "@crowdfarm/storage";
import type { Logger } from "pino";

const RETRY_MS = 1000;
const RECHECK_MS = 60_000;

/** The API's storage is the farm's, since uploads and downloads go there. Workers look for its mark. Returns how to stop. */
export function keepMarked(store: BlobStore, log: Logger): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;
  let isFailing = false;
  async function mark(): Promise<void> {
    try {
      if (!(await store.isMarked())) await store.mark();
      isFailing = false;
    } catch (error) {
      if (!isFailing && !isStopped) log.warn({ reason: messageOf(error) }, "Cannot mark the storage; still trying");
      isFailing = true;
    }
    if (!isStopped) timer = setTimeout(mark, isFailing ? RETRY_MS : RECHECK_MS);
  }
  void mark();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
