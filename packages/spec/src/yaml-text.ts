import { Document, isScalar, visit } from "yaml";

/** YAML as a person would write it, with vectors, lists of names and `$param`s each on one line. */
export function toYaml(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_key, list) {
      list.flow = list.items.every(isScalar);
    },
    Map(_key, mapping) {
      mapping.flow = mapping.has("$param");
    },
  });
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}
