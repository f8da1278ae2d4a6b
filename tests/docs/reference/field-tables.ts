import { anchorOf, code, prose, table } from "./markdown.ts";

/** Bounds beyond this only keep arithmetic safe. */
const HUGE = 1e6;

/** Turns JSON Schemas into a table for each kind of mapping. One that stands in several places has a single table. */
export class FieldTables {
  #root;
  #titles = new Map();
  /** Filled in breadth first, so that a shared mapping is named after its shallowest place. */
  #unfilled = [];
  #top = { children: [] };
  #parent = this.#top;

  constructor(root) {
    this.#root = root;
  }

  /** Of every mapping so far. `noteOn` gives a line for a section's title. */
  sections(level, noteOn = () => undefined) {
    for (const section of this.#unfilled) {
      this.#parent = section;
      section.body = table(["Field", "Value", "Default", ""], this.#rows(section.schema, section.title));
    }
    const write = ({ title, note, body, children }) => [
      `${level} ${code(title)}`,
      [note, noteOn(title)].filter(Boolean).join(" "),
      body,
      children.map(write),
    ];
    return this.#top.children.map(write);
  }

  /** A few words for a value. `path` names the sections of any mappings in it. */
  typeOf(given, path) {
    const schema = this.#resolve(given);
    const name = /^#\/components\/schemas\/(.*)/.exec(given.$ref ?? "")?.[1] ?? path;
    const choices = schema.oneOf ?? schema.anyOf;
    if (choices)
      return this.#choices(
        choices.map((choice) => this.#resolve(choice)),
        choices,
        name,
      );
    if (schema.const !== undefined || schema.enum) return (schema.enum ?? [schema.const]).map(code).join(" or ");
    if (schema.prefixItems) return `[${schema.prefixItems.map((item) => this.typeOf(item, name)).join("; ")}]`;
    if (schema.type === "array") return `list of (${this.typeOf(schema.items ?? {}, `${name}[]`)})`;
    if (schema.properties) return this.#mapping(schema, name);
    if (schema.type === "object")
      return `mapping of (${this.typeOf(schema.additionalProperties ?? {}, `${name}.NAME`)})`;
    return scalar(schema);
  }

  #rows(schema, path) {
    return Object.entries(schema.properties).map(([key, given]) => {
      const field = { ...this.#resolve(given), ...given };
      const usual =
        field.default === undefined || JSON.stringify(field.default) === "{}"
          ? ""
          : code(JSON.stringify(field.default));
      const type = this.typeOf(given, `${path}.${key}`);
      return [code(key), type, usual || (schema.required?.includes(key) ? "Required" : ""), prose(field.description)];
    });
  }

  #resolve(schema) {
    const steps = schema.$ref?.split("/").slice(1);
    return steps ? this.#resolve(steps.reduce((holder, step) => holder[step], this.#root)) : schema;
  }

  #mapping(schema, path, note = undefined) {
    const key = JSON.stringify([schema.properties, schema.required]);
    if (!this.#titles.has(key)) {
      const taken = [...this.#titles.values()].map(anchorOf);
      let title = path;
      for (let n = 2; taken.includes(anchorOf(title)); n++) title = `${path} ${n}`;
      const section = { title, note, schema, children: [] };
      this.#titles.set(key, title);
      this.#parent.children.push(section);
      this.#unfilled.push(section);
    }
    return `[${code(this.#titles.get(key))}](#${anchorOf(this.#titles.get(key))})`;
  }

  /** Mappings that one field tells apart are named by it, and the fields that several of them share are listed once. */
  #choices(resolved, given, path) {
    const tag = Object.keys(resolved[0].properties ?? {}).find((key) =>
      resolved.every(({ properties }) => properties?.[key]?.const !== undefined),
    );
    if (!tag) return [...new Set(given.flatMap((choice) => this.typeOf(choice, path)))].join(" or ");
    const has = (choice, [key, field]) => JSON.stringify(choice.properties[key]) === JSON.stringify(field);
    const lacking = (field) => resolved.filter((choice) => !has(choice, field));
    // Among many, one may differ.
    const shared = Object.entries(resolved[0].properties).filter(
      (field) => lacking(field).length <= (resolved.length > 4 ? 1 : 0),
    );
    const noted = shared.map(([key, field]) => {
      const [other] = lacking([key, field]).map((choice) => `Not so for ${code(choice.properties[tag].const)}.`);
      return [key, { ...field, description: [field.description, other].filter(Boolean).join(" ") }];
    });
    const note = `Every kind has these, and those of its ${code(tag)}.`;
    const common =
      shared.length > 0 && this.#mapping({ ...resolved[0], properties: Object.fromEntries(noted) }, path, note);
    const own = resolved.map((choice) => {
      const fields = Object.entries(choice.properties).filter(
        ([key]) => !shared.some((field) => field[0] === key && has(choice, field)),
      );
      return this.#mapping({ ...choice, properties: Object.fromEntries(fields) }, choice.properties[tag].const);
    });
    return `${common ? `${common} with ` : ""}${own.join(" or ")}`;
  }
}

function scalar({ type = "any", minimum, exclusiveMinimum, maximum, exclusiveMaximum }) {
  const bound = (words, value) => (Math.abs(value) < HUGE ? [`${words} ${value}`] : []);
  const bounds = [
    bound("from", minimum),
    bound("above", exclusiveMinimum),
    bound("to", maximum),
    bound("below", exclusiveMaximum),
  ];
  return [
    [type]
      .flat()
      .map((one) => (one === "string" ? "text" : one))
      .join(" or "),
    ...bounds.flat(),
  ].join(" ");
}
