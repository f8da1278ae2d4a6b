import type { Agent } from "@crowdfarm/spec/api";
import { Fragment } from "react";

/** The end of its path, which tells it from the layer's others. */
function shortPrototype({ prototype, promoted }: Agent): string {
  if (promoted) return "its own";
  return prototype?.split("/").slice(-2).join("/") ?? "not known yet";
}

export function AgentFacts({ agent, full }: { agent: Agent; full?: boolean }) {
  const facts = {
    Character: agent.character,
    Clip: agent.clip ?? "rest pose",
    LOD: agent.lod,
    Prototype: shortPrototype(agent),
    ...(full && {
      Height: `${Math.round(agent.heightPx)} px at most`,
      Visible:
        agent.visibleFrames === null
          ? "not known yet"
          : `on ${agent.visibleFrames} ${agent.visibleFrames === 1 ? "frame" : "frames"}`,
      Position: agent.position.map((metres) => metres.toFixed(2)).join(", "),
    }),
  };
  return (
    <div className="agent-facts">
      <div className="row">
        <strong className="clip">{agent.layer}</strong>
        <span className="mono">#{agent.id}</span>
        {agent.promoted && (
          <span className="tag" data-tone="cached">
            promoted
          </span>
        )}
        {agent.physics && (
          <span className="tag" data-tone="info">
            physics
          </span>
        )}
      </div>
      <dl>
        {Object.entries(facts).map(([name, value]) => (
          <Fragment key={name}>
            <dt className="muted">{name}</dt>
            <dd className="clip" title={name === "Prototype" ? (agent.prototype ?? undefined) : undefined}>
              {value}
            </dd>
          </Fragment>
        ))}
      </dl>
    </div>
  );
}
