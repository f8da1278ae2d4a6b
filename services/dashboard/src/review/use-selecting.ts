import type { Agent, Run, SelectRequest } from "@crowdfarm/spec/api";
import { useState } from "react";
import { useClient } from "../api/session.ts";
import { useAction } from "../api/use-action.ts";
import { useKeys } from "../ui/keys.ts";
import { toast } from "../ui/toasts.tsx";
import { useKept } from "./kept.ts";
import { alone, type Combine, combined, isSelected, type Layers, NOBODY } from "./selection.ts";

/** The selection, which is the shot's, and the keys that pick without a pointer. */
export function useSelecting(run: Run, agents: Agent[]) {
  const client = useClient();
  const [selected, setSelected] = useKept(["selection", run.show, run.shot], NOBODY);
  const [stepped, setStepped] = useState<Agent>();
  const current = agents.find(({ layer, id }) => layer === stepped?.layer && id === stepped.id);

  function select(layers: Layers, how: Combine = "replace") {
    setSelected(combined(selected, layers, how));
  }
  const search = useAction(
    ({ runId, request }: { runId: string; request: SelectRequest; how?: Combine }) =>
      client.review.select(runId, request),
    ({ layers, count }, { how }) => {
      if (count === 0 && !how) toast("No agent meets the conditions.", "info");
      select(layers, how);
    },
  );

  function step(by: number) {
    const order = agents.toSorted((a, b) => b.heightPx - a.heightPx);
    setStepped(order.at(current ? (order.indexOf(current) + by) % order.length : Math.min(0, by)));
  }
  function clear() {
    setStepped(undefined);
    select([]);
  }
  useKeys("Selection", [
    { keys: ["j"], does: "Next agent, from the tallest", run: () => step(1) },
    { keys: ["k"], does: "Previous agent", run: () => step(-1) },
    {
      keys: ["x"],
      does: "Select that agent, or let it go",
      run: () => current && select(alone(current), isSelected(selected, current) ? "subtract" : "add"),
    },
    { keys: ["Escape"], does: "Select none", run: clear },
  ]);
  return { selected, current, select, search, clear, leaveKeys: () => setStepped(undefined) };
}
