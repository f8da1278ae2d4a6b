// Reads each key and value of a YAML document as the field that it stands in wants it. Nothing is checked here: what
// fits no field is left as it is, for the schemas to refuse by name.
import { readDecimal, spelledAs } from "@crowdfarm/common";
import { isMap, isScalar, isSeq, type Scalar, type YAMLMap } from "yaml";
import { z } from "zod";

type Schema = z.core.$ZodType;

/** `schemas` are all that the node might be meant for. */
export function respell(node: unknown, schemas: readonly Schema[]): void {
  const forms = [...new Set(schemas.flatMap(formsOf))];
  if (isScalar(node)) respellScalar(node, forms);
  else if (isMap(node)) respellMap(node, forms);
  else if (isSeq(node)) {
    const entries = forms.flatMap(entriesOf);
    for (const item of node.items) respell(item, entries);
  }
}

/** The plain forms that a schema takes, without its wrappers and choices. */
function formsOf(schema: Schema): Schema[] {
  if (schema instanceof z.ZodPipe) return formsOf(schema.in instanceof z.ZodTransform ? schema.out : schema.in);
  if (schema instanceof z.ZodUnion) {
    const forms = schema.options.flatMap(formsOf);
    // A name may be a whole number, but only so as to make text of it.
    const isName = forms.length === 2 && forms[0] instanceof z.ZodString && forms[1] instanceof z.ZodNumberFormat;
    return isName ? [forms[0]] : forms;
  }
  const { def } = schema._zod;
  return "innerType" in def ? formsOf(def.innerType as Schema) : [schema];
}

function entriesOf(form: Schema): readonly Schema[] {
  if (form instanceof z.ZodArray) return [form.element];
  if (form instanceof z.ZodTuple) return form.def.items;
  return form instanceof z.ZodUnknown ? [form] : [];
}

function respellMap({ items }: YAMLMap, forms: Schema[]): void {
  const shapes = forms.flatMap((form) => (form instanceof z.ZodObject ? [form.shape] : []));
  const underAnyKey = forms.flatMap((form) =>
    form instanceof z.ZodRecord ? [form.valueType] : form instanceof z.ZodUnknown ? [form] : [],
  );
  const holdsNames = underAnyKey.some((value) => !(value instanceof z.ZodUnknown));
  const fields = holdsNames ? [] : shapes.flatMap((shape) => Object.keys(shape));
  const written = new Set(items.map(({ key }) => String(key)));
  for (const { key, value } of items) {
    if (!isScalar(key)) continue;
    const field = spelledAs(String(key), fields);
    if (field !== undefined && !written.has(field)) {
      key.value = field;
      written.add(field);
    }
    const name = String(key);
    const own = shapes.flatMap((shape) => (Object.hasOwn(shape, name) ? [shape[name]] : []));
    respell(value, key.source === "<<" ? forms : [...own, ...underAnyKey]);
  }
}

function respellScalar(node: Scalar, forms: Schema[]): void {
  const { value, source = "" } = node;
  const takesText = forms.some((form) => form instanceof z.ZodString);
  const takesNumber = forms.some((form) => form instanceof z.ZodNumber);
  const takesAnything = forms.length > 0 && forms.every((form) => form instanceof z.ZodUnknown);
  if (typeof value === "number") {
    // Where either will do, a number stays one unless that would lose a leading zero or a digit.
    const wouldLose = /^\d+$/.test(source) && String(value) !== source;
    if ((takesText && !takesNumber) || ((takesText || takesAnything) && wouldLose)) node.value = source;
  } else if (typeof value === "string" && !takesText) {
    const number = takesNumber && node.type === "PLAIN" ? readDecimal(value, ".") : Number.NaN;
    node.value = Number.isNaN(number) ? (spelledAs(value, forms.flatMap(keywordsOf)) ?? value) : number;
  }
}

function keywordsOf(form: Schema): string[] {
  const values = form instanceof z.ZodEnum ? form.options : form instanceof z.ZodLiteral ? [...form.values] : [];
  return values.filter((value) => typeof value === "string");
}
