import "./search-box.css";
import { Search } from "lucide-react";
import { useRef } from "react";
import { useKeys } from "./keys.ts";

export function SearchBox({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (text: string) => void;
}) {
  const input = useRef<HTMLInputElement>(null);
  useKeys("Search", [
    {
      keys: ["/"],
      does: label,
      run: () => {
        input.current?.focus();
        input.current?.select();
      },
    },
  ]);
  return (
    <label className="search-box">
      <Search size={14} />
      <input
        ref={input}
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== "ArrowDown" && event.key !== "Enter") return;
          // The table then takes the keys, from its first row.
          event.preventDefault();
          event.currentTarget.blur();
          window.dispatchEvent(new KeyboardEvent("keydown", { key: "Home", code: "Home" }));
        }}
      />
      {value === "" && <kbd>/</kbd>}
    </label>
  );
}

/** Whether each word of a search is somewhere in a text, in whatever case. */
export function matcher(search = ""): (text: string) => boolean {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}
