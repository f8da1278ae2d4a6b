import type { Run } from "@crowdfarm/spec/api";
import { Film } from "lucide-react";
import { Empty } from "../ui/states.tsx";

export function Review({ run }: { run: Run }) {
  return <Empty icon={Film} title={`Review of ${run.shot}`} />;
}
