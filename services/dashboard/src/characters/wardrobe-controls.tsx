import { MATCHABLE, WARDROBE, WARDROBE_PARTS } from "@crowdfarm/character/recipe";
import { Choice, capitalised, type RecipeProps } from "./controls.tsx";

export function WardrobeControls({ recipe, change }: RecipeProps) {
  const { matchShirt } = recipe;
  return (
    <section aria-label="Wardrobe">
      <h3>Wardrobe</h3>
      <div className="wardrobe">
        {WARDROBE_PARTS.map((part) => (
          <Choice
            key={part}
            label={capitalised(part)}
            value={recipe[part]}
            options={WARDROBE[part]}
            onChange={(choice) => change({ [part]: choice })}
          />
        ))}
      </div>
      <div className="row wrap">
        <span className="muted">In the shirt's colour</span>
        {MATCHABLE.map((part) => (
          <label key={part} className="row">
            <input
              type="checkbox"
              checked={matchShirt.includes(part)}
              onChange={({ target }) =>
                change({
                  matchShirt: MATCHABLE.filter((one) => (one === part ? target.checked : matchShirt.includes(one))),
                })
              }
            />
            {part}
          </label>
        ))}
      </div>
    </section>
  );
}
