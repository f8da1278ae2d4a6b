// A stage-process entry whose jobs do nothing.
import { serveJobs } from "@crowdfarm/worker/stage-process";

serveJobs(async () => ({}));
