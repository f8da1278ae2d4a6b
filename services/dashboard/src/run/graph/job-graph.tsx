import "@xyflow/react/dist/base.css";
import "./job-graph.css";
import type { GraphNode } from "@crowdfarm/spec/api";
import { useQuery } from "@tanstack/react-query";
import { Background, Position, ReactFlow, ReactFlowProvider, useReactFlow, useViewportStore } from "@xyflow/react";
import { FoldVertical, Maximize, UnfoldVertical, ZoomIn, ZoomOut } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { useClient } from "../../api/session.ts";
import { useUrlState } from "../../app/urls.ts";
import { Button } from "../../ui/button.tsx";
import { useKeys } from "../../ui/keys.ts";
import { Loaded } from "../../ui/states.tsx";
import { StateCounts } from "../../ui/status.tsx";
import type { JobViewProps } from "../jobs-view.tsx";
import { tally } from "../use-jobs.ts";
import { JobCard, type JobNode } from "./job-node.tsx";
import { layOut, NODE } from "./layout.ts";

const NODE_TYPES = { job: JobCard };
/** What is too big to be read whole is panned. */
const FIT = { minZoom: 0.55, maxZoom: 1, padding: "20px" as const };

/** Given here, so that nothing waits for a node to be measured each time that its state changes. */
const SHAPE = {
  ...NODE,
  measured: NODE,
  handles: [
    { type: "target" as const, position: Position.Top, x: NODE.width / 2, y: 0 },
    { type: "source" as const, position: Position.Bottom, x: NODE.width / 2, y: NODE.height },
  ],
};

export function JobGraph(props: JobViewProps) {
  const client = useClient();
  const query = useQuery({
    queryKey: ["graph", props.run.id],
    queryFn: () => client.graph(props.run.id),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <ReactFlowProvider>
      <Loaded query={query}>{(graph) => <Canvas {...props} graph={graph} />}</Loaded>
    </ReactFlowProvider>
  );
}

function Canvas({ graph, jobs, selected, onSelect }: JobViewProps & { graph: GraphNode[] }) {
  const [{ unfold = "" }, setUrl] = useUrlState();
  const flow = useReactFlow();
  const [staged] = useState(() => {
    const stages = new Map(jobs.map(({ name, stage }) => [name, stage]));
    return graph.map((node) => ({ ...node, stage: stages.get(node.name) ?? "" }));
  });
  const layout = useMemo(() => layOut(staged, (fold) => unfold.split(",").includes(fold)), [staged, unfold]);
  const edges = useMemo(() => layout.edges.map((edge, index) => ({ ...edge, id: String(index) })), [layout]);
  const byName = new Map(jobs.map((job) => [job.name, job]));
  const nodes = layout.nodes.map(
    ({ id, position, fold, jobs: names }): JobNode => ({
      ...SHAPE,
      id,
      position,
      type: "job",
      data: {
        jobs: names.flatMap((name) => byName.get(name) ?? []),
        isSelected: selected !== undefined && names.includes(selected),
        onOpen: () => (id === fold ? setUrl({ unfold: unfold ? `${unfold},${fold}` : fold }) : onSelect(id)),
      },
    }),
  );

  const fit = () => void flow.fitView(FIT);
  const width = useViewportStore((state) => state.width);
  // biome-ignore lint/correctness/useExhaustiveDependencies: these are when it no longer fits.
  useEffect(fit, [layout, width]);
  useKeys("Graph", [{ keys: ["f"], does: "Fit the graph", run: fit }]);

  const folds = [...new Set(layout.nodes.flatMap(({ fold }) => fold ?? []))];
  return (
    <>
      <div className="toolbar">
        <StateCounts counts={tally(jobs)} />
        <span className="push" />
        {folds.length > 0 && (
          <Button
            icon={unfold ? FoldVertical : UnfoldVertical}
            onClick={() => setUrl({ unfold: unfold ? "" : folds.join(",") })}
          >
            {unfold ? "Fold all" : "Unfold all"}
          </Button>
        )}
        <Button icon={ZoomOut} label="Zoom out" onClick={() => flow.zoomOut()} />
        <Button icon={ZoomIn} label="Zoom in" onClick={() => flow.zoomIn()} />
        <Button icon={Maximize} label="Fit the graph" onClick={fit} />
      </div>
      <div className="fill job-graph">
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          fitView
          fitViewOptions={FIT}
          minZoom={0.3}
          panOnScroll
          onlyRenderVisibleElements
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          elementsSelectable={false}
          panActivationKeyCode={null}
        >
          <Background gap={20} color="var(--line)" />
        </ReactFlow>
      </div>
    </>
  );
}
