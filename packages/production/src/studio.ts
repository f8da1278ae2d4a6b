import type { Database } from "@crowdfarm/database";
import type { Farm } from "@crowdfarm/farm";
import type { BlobStore } from "@crowdfarm/storage";

/** What production stands on, in either profile. */
export interface Studio {
  db: Database;
  farm: Farm;
  store: BlobStore;
}

export interface PageRequest {
  cursor?: string;
  limit: number;
}
