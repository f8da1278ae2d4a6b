import type { SelectRequest } from "@crowdfarm/spec/api";
import { ScanSearch } from "lucide-react";
import type { FormEvent } from "react";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";

const METRICS = [
  ["tallerThan", "Taller than, px", 0],
  ["shorterThan", "Shorter than, px", 0],
  ["visibleFewerThan", "Visible under, frames", 1],
] as const;

interface Props {
  layers: string[];
  /** Undefined where no frame can be picked from. */
  frame: number | undefined;
  busy: boolean;
  onFind(request: SelectRequest): void;
}

export function FindAgents({ layers, frame, busy, onFind }: Props) {
  function find(event: FormEvent<HTMLFormElement>) {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const metrics = METRICS.flatMap(([name]) => (form.get(name) ? [[name, Number(form.get(name))]] : []));
    const layer = String(form.get("layer")) || undefined;
    onFind({ ...Object.fromEntries(metrics), layer, frame: form.has("here") ? frame : undefined });
  }
  return (
    <form className="review-section" onSubmit={find} aria-label="Select by screen metrics">
      <h3>Select by screen metrics</h3>
      <div className="review-grid">
        {METRICS.map(([name, label, least]) => (
          <Field key={name} label={label}>
            <input name={name} type="number" min={least} />
          </Field>
        ))}
        <Field label="Layer">
          <select name="layer">
            <option value="">Any</option>
            {layers.map((layer) => (
              <option key={layer} value={layer}>
                {layer}
              </option>
            ))}
          </select>
        </Field>
      </div>
      <div className="row">
        <label className="row grow">
          <input name="here" type="checkbox" disabled={frame === undefined} />
          Only on this frame
        </label>
        <Button type="submit" icon={ScanSearch} busy={busy}>
          Select
        </Button>
      </div>
    </form>
  );
}
