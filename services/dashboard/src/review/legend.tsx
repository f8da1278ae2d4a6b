import { groupBy } from "@crowdfarm/common";
import type { Group } from "./colors.ts";
import type { Layers } from "./selection.ts";

const MOST_LISTED = 12;

/** A click on a colour selects its agents. */
export function Legend({ groups, what, onSelect }: { groups: Group[]; what: string; onSelect(layers: Layers): void }) {
  const layersOf = ({ agents }: Group) =>
    [...groupBy(agents, ({ layer }) => layer)].map(([layer, own]) => ({ layer, ids: own.map(({ id }) => id) }));
  return (
    <ul className="review-legend" aria-label="Legend">
      {groups.length > MOST_LISTED ? (
        <li className="muted">
          {groups.length} colours on this frame, one for each {what}
        </li>
      ) : (
        groups.map((group) => (
          <li key={group.name}>
            <button type="button" className="row" title="Select these" onClick={() => onSelect(layersOf(group))}>
              <i style={{ background: `rgb(${group.color.join(" ")})` }} />
              <span className="clip">{group.name}</span>
              <span className="muted">{group.agents.length}</span>
            </button>
          </li>
        ))
      )}
    </ul>
  );
}
