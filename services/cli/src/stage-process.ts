// The child process in which a worker runs stages.
import { runJob } from "@crowdfarm/stages/run";
import { serveJobs } from "@crowdfarm/worker/stage-process";

serveJobs(runJob);
