interface Props {
  /** Such as "State". */
  label: string;
  value?: string;
  options: string[];
  onChange: (value: string) => void;
}

/** Chooses one value, or any. A value from a link is offered even if nothing has it. */
export function Filter({ label, value = "", options, onChange }: Props) {
  return (
    <select className="filter" aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      <option value="">Any {label.toLowerCase()}</option>
      {[...new Set([...options, value])].filter(Boolean).map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
