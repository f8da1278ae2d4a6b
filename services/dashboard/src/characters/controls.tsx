import type { Recipe } from "@crowdfarm/character/recipe";
import { useId } from "react";
import { Field } from "../ui/field.tsx";

export interface RecipeProps {
  recipe: Recipe;
  change: (changes: Partial<Recipe>) => void;
}

export function capitalised(word: string): string {
  return word[0].toUpperCase() + word.slice(1);
}

interface SliderProps {
  label: string;
  value: number;
  range: readonly [number, number];
  /** Places after the point. */
  places?: number;
  unit?: string;
  onChange: (value: number) => void;
}

export function Slider({ label, value, range: [min, max], places = 2, unit, onChange }: SliderProps) {
  const id = useId();
  return (
    <div className="slider">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        type="range"
        min={min}
        max={max}
        step={10 ** -places}
        value={value}
        onChange={(event) => onChange(event.target.valueAsNumber)}
      />
      <span className="number muted">
        {value.toFixed(places)}
        {unit}
      </span>
    </div>
  );
}

interface ChoiceProps<Option> {
  label: string;
  value: Option;
  options: readonly Option[];
  onChange: (value: Option) => void;
}

export function Choice<Option extends string | number>({ label, value, options, onChange }: ChoiceProps<Option>) {
  return (
    <Field label={label}>
      <select value={value} onChange={(event) => onChange(options[event.target.selectedIndex])}>
        {options.map((option) => (
          <option key={option}>{option}</option>
        ))}
      </select>
    </Field>
  );
}
