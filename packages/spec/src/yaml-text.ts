import { Document, isScalar, visit } from "yaml";

/** YAML as a person would write it, with vectors, lists of names and `$param`s each on one line. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every(isScalar);
    },
    Pair(_key, { key }) {
      // Without quotes it would merge its value into the mapping.
      if (isScalar(key) && key.value === "<<") key.type = "QUOTE_DOUBLE";
    },
    Map(_key, mapping) {
      mapping.flow = mapping.has("$param");
    },
  });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}
