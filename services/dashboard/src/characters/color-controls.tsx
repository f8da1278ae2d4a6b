import { COLOR_SLOTS, GREY_HAIR, PALETTE_NAMES, PALETTES, type PaletteName } from "@crowdfarm/character/recipe";
import { Choice, capitalised, type RecipeProps } from "./controls.tsx";

interface Props extends RecipeProps {
  palette: PaletteName;
  setPalette: (palette: PaletteName) => void;
}

export function ColorControls({ recipe: { colors }, change, palette, setPalette }: Props) {
  const swatches = { ...PALETTES[palette], hair: [...PALETTES[palette].hair, ...GREY_HAIR] };
  return (
    <section aria-label="Colours">
      <h3>Colours</h3>
      <Choice label="Palette" value={palette} options={PALETTE_NAMES} onChange={setPalette} />
      {COLOR_SLOTS.map((slot) => {
        const paint = (color: string) => change({ colors: { ...colors, [slot]: color } });
        return (
          <div key={slot} className="swatches">
            <span>{capitalised(slot)}</span>
            <input
              type="color"
              aria-label={`${capitalised(slot)} colour`}
              value={colors[slot] ?? PALETTES.everyday.shirt[0]}
              onChange={(event) => paint(event.target.value)}
            />
            <div>
              {swatches[slot].map((color) => (
                <button
                  key={color}
                  type="button"
                  aria-label={`${slot} ${color}`}
                  aria-pressed={color === colors[slot]}
                  style={{ background: color }}
                  onClick={() => paint(color)}
                />
              ))}
            </div>
          </div>
        );
      })}
    </section>
  );
}
