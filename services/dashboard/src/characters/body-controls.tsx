import { BODY_TYPES, HEIGHT_RANGE, SLIDERS, usualHeight } from "@crowdfarm/character/recipe";
import { capitalised, type RecipeProps, Slider } from "./controls.tsx";

export function BodyControls({ recipe, change }: RecipeProps) {
  /** A height that has not been set follows the body type. */
  const blend = (body: typeof recipe.body) =>
    change({ body, ...(recipe.height === usualHeight(recipe.body) && { height: usualHeight(body) }) });
  return (
    <div className="stack">
      <section aria-label="Body type">
        <h3>Body type</h3>
        {BODY_TYPES.map((type) => (
          <Slider
            key={type}
            label={capitalised(type)}
            value={recipe.body[type] ?? 0}
            range={[0, 1]}
            onChange={(share) => blend({ ...recipe.body, [type]: share })}
          />
        ))}
      </section>
      <section aria-label="Proportions">
        <h3>Proportions</h3>
        <Slider
          label="Height"
          unit=" m"
          value={recipe.height}
          range={HEIGHT_RANGE}
          onChange={(height) => change({ height })}
        />
        {SLIDERS.map((slider) => (
          <Slider
            key={slider}
            label={capitalised(slider)}
            value={recipe[slider]}
            range={[-1, 1]}
            onChange={(value) => change({ [slider]: value })}
          />
        ))}
      </section>
    </div>
  );
}
