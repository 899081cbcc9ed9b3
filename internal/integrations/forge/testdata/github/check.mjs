// Reads a list of exchanges with the stand-in, and prints each way in which one departs from GitHub's descriptions.
// An answer may leave out fields, but each that it has must be described, with that type.
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { buildSchema, executeSync, parse, validate } from "graphql";

const read = (path) => readFileSync(new URL(`node_modules/@octokit/${path}`, import.meta.url), "utf8");

const isType = {
  array: Array.isArray,
  boolean: (value) => typeof value === "boolean",
  integer: Number.isInteger,
  number: (value) => typeof value === "number",
  object: (value) => typeof value === "object" && !Array.isArray(value),
  string: (value) => typeof value === "string",
};
const hasFormat = { "date-time": (value) => !Number.isNaN(Date.parse(value)), uri: (value) => URL.canParse(value) };

class Description {
  constructor(file) {
    this.document = JSON.parse(read(`openapi/generated/${file}`));
  }

  resolve(node) {
    const keys = node?.$ref?.split("/").slice(1);
    return keys ? this.resolve(keys.reduce((parent, key) => parent[key], this.document)) : node;
  }

  *departures(value, reference, at, whole) {
    let schema = this.resolve(reference);
    if (schema.allOf) {
      const properties = Object.assign({}, ...schema.allOf.map((part) => this.resolve(part).properties));
      schema = { type: "object", properties };
    }
    const choices = schema.oneOf ?? schema.anyOf;
    if (value === null) {
      if (!schema.nullable) yield `${at} may not be null`;
    } else if (choices) {
      const fits = (choice) => this.departures(value, choice, at, whole).next().done;
      if (!choices.some(fits)) yield `${at} fits none of its choices`;
    } else if (!isType[schema.type]?.(value)) {
      yield `${at} is not of the type ${schema.type}`;
    } else if (schema.enum?.includes(value) === false || hasFormat[schema.format]?.(value) === false) {
      yield `${at} may not be ${value}`;
    } else if (schema.type === "array") {
      for (const item of value) yield* this.departures(item, schema.items, `${at}[]`, whole);
    } else if (schema.type === "object") {
      for (const [name, field] of Object.entries(value)) {
        if (schema.properties?.[name]) yield* this.departures(field, schema.properties[name], `${at}.${name}`, whole);
        else yield `${at}.${name} is not described`;
      }
      for (const name of whole ? (schema.required ?? []) : []) {
        if (!(name in value)) yield `${at}.${name} is missing`;
      }
    }
  }

  *check({ route, method, uri, request, status, answer }) {
    const shape = (path) => path.replace(/{\w+}/g, "{}");
    const wanted = shape(route.split("/api/v3")[1]);
    const operation = Object.entries(this.document.paths)
      .find(([path, item]) => shape(path) === wanted && item[method.toLowerCase()])
      ?.at(1)[method.toLowerCase()];
    if (!operation) return yield "there is no such operation";

    const parameters = (operation.parameters ?? []).map((parameter) => this.resolve(parameter));
    for (const [name, text] of new URL(uri, "http://localhost").searchParams) {
      const schema = this.resolve(parameters.find((p) => p.in === "query" && p.name === name)?.schema);
      if (schema) yield* this.departures(schema.type === "string" ? text : JSON.parse(text), schema, name);
      else yield `the parameter ${name} is not described`;
    }
    const json = (part) => this.resolve(part)?.content?.["application/json"]?.schema;
    const isProbe = request.trim() === "{}" && status >= 400;
    if (request && !isProbe) yield* this.departures(JSON.parse(request), json(operation.requestBody), "request", true);

    // Any operation may answer with these, and most do not list them.
    const general = [401, 403, 404].includes(status) ? { $ref: "#/components/schemas/basic-error" } : undefined;
    const schema = json(operation.responses[status]) ?? general;
    if (!operation.responses[status] && !general) yield `the status ${status} is not described`;
    else if (answer) yield* this.departures(JSON.parse(answer), schema, "answer");
  }
}

const graph = buildSchema(read("graphql-schema/schema.graphql"), { assumeValid: true });

// The query is run with the stand-in's answer as its data, and must give that answer back.
function* checkGraphQL({ request, answer }) {
  const { query, variables } = JSON.parse(request);
  const { data } = JSON.parse(answer);
  const document = parse(query);
  yield* validate(graph, document);
  if (!data) return;
  const result = executeSync({ schema: graph, document, variableValues: variables, rootValue: data });
  yield* result.errors ?? [];
  if (!isDeepStrictEqual(structuredClone(result.data), data)) yield "the answer is not the query's";
}

const descriptions = process.argv.slice(2).map((file) => new Description(file));
const found = new Set();
for (const exchange of JSON.parse(readFileSync(0, "utf8"))) {
  const checks =
    exchange.uri === "/api/graphql" ? [checkGraphQL(exchange)] : descriptions.map((d) => d.check(exchange));
  for (const departure of checks.flatMap((check) => [...check])) found.add(`${exchange.route}: ${departure}`);
}
for (const line of found) console.log(line);
