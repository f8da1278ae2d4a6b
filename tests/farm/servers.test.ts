import { afterEach, expect, it, vi } from "vitest";
import { startFarm } from "../../scripts/servers/farm.ts";
import { scratchFolder } from "../support/cli.ts";

const directory = scratchFolder();

afterEach(() => vi.unstubAllEnvs());

it("says how to install every server that is missing", async () => {
  vi.stubEnv("PATH", directory);
  await expect(startFarm({ directory })).rejects.toThrow(
    /no redis-server or valkey-server on the PATH.*apt install redis-server.*no weed on the PATH.*brew install seaweedfs/s,
  );
});
