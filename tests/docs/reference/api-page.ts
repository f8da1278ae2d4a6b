import { FieldTables } from "./field-tables.ts";
import { code, page, prose, table } from "./markdown.ts";

/** Request bodies that the spec's reference has. */
const DOCUMENTS = { "/v1/shots": "shot", "/v1/rigs": "rig", "/v1/catalogs": "catalog" };

export function apiPage(openApi) {
  const tables = new FieldTables(openApi);
  const contentOf = ({ content = {} }, name) => {
    const [[type, { schema } = {}] = []] = Object.entries(content);
    return type?.match(/json|yaml/) && schema ? tables.typeOf(schema, name) : type && code(type);
  };

  function section({ method, route, operationId, summary, description, parameters = [], requestBody, responses }) {
    const document = DOCUMENTS[route];
    const body =
      requestBody && (document ? `a [${document}](spec.md#${document})` : contentOf(requestBody, `${operationId}Body`));
    const inputs = parameters
      .filter((parameter) => parameter.in !== "path")
      .map(({ name, in: place, schema, required, description: meaning }) => [
        code(place === "query" ? `?${name}=` : `${name}:`),
        tables.typeOf(schema, name),
        required ? "Required" : schema.default !== undefined ? code(JSON.stringify(schema.default)) : "",
        prose(meaning),
      ]);
    const answers = Object.entries(responses)
      .filter(([status]) => status.startsWith("2"))
      .map(([status, response]) => `- ${status}: ${contentOf(response, `${operationId}Answer`) ?? "no body"}`);
    return [
      `### ${code(`${method.toUpperCase()} ${route}`)}`,
      prose([summary.replace(/\.?$/, "."), description].filter(Boolean).join(" ")),
      table(["Parameter", "Value", "Default", ""], inputs),
      [body && `- Takes ${body}`, ...answers].filter(Boolean).join("\n"),
    ];
  }

  const operations = Object.entries(openApi.paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, method, route })),
  );
  const tags = [...new Set(operations.map((operation) => operation.tags[0]))];
  const routes = tags.map((tag) => [`## ${tag}`, operations.filter((own) => own.tags[0] === tag).map(section)]);
  return page(
    "# API reference",
    "Every route, from the schemas that a service also gives at `/openapi.json` and `/docs`. [The REST API](../api.md) has access, paging, events and errors.",
    routes,
    "## Documents",
    tables.sections("###"),
  );
}
