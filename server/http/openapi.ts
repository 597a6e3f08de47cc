import { z } from "zod";
import { failureShape } from "../../schema/api.ts";
import { packageVersion } from "../package.ts";
import type { Operation } from "./route.ts";

type Schema = z.core.JSONSchema.BaseSchema;

/** An OpenAPI 3.1 description. The operations' paths start at the site's root. */
export function describeApi(operations: Operation[]): Record<string, unknown> {
  const schemas: Record<string, unknown> = {};

  /** A shape with an id becomes a component, wherever it stands. */
  function schemaOf(shape: z.ZodType): Schema {
    // As inputs, objects stay open to the fields that a later release adds.
    const made = z.toJSONSchema(z.array(shape), { io: "input" });
    const text = JSON.stringify(made).replaceAll('"#/$defs/', '"#/components/schemas/');
    const { items, $defs } = JSON.parse(text) as Schema;
    Object.assign(schemas, $defs);
    return items as Schema;
  }

  function contentOf(answer: Operation["answer"]): object {
    return typeof answer === "string"
      ? { [answer]: { schema: { type: "string" } } }
      : { "application/json": { schema: schemaOf(answer) } };
  }

  function parametersOf({ path, query }: Operation): object[] {
    const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
      name,
      in: "path",
      required: true,
      schema: { type: "string" },
    }));
    const { properties = {}, required = [] } = query ? schemaOf(query) : {};
    const inQuery = Object.entries(properties).map(([name, schema]) => ({
      name,
      in: "query",
      required: required.includes(name),
      description: (schema as Schema).description,
      schema,
    }));
    return [...inPath, ...inQuery];
  }

  function describe(operation: Operation): object {
    const { name, summary, token, body, answer, refusals } = operation;
    const failures = Object.entries({
      ...(token === "needed" && { 401: "The token is missing or wrong." }),
      ...refusals,
      default: "400 for a bad request, 429 past a limit, 503 if it is worth asking again.",
    }).map(([status, description]) => [status, { description, content: contentOf(failureShape) }]);
    return {
      operationId: name,
      summary,
      security: token === undefined ? [] : [{ token: [] }, ...(token === "optional" ? [{}] : [])],
      parameters: parametersOf(operation),
      requestBody: body && { required: !body.safeParse({}).success, content: contentOf(body) },
      responses: {
        200: { description: "Done.", content: contentOf(answer) },
        ...Object.fromEntries(failures),
      },
    };
  }

  const paths: Record<string, Record<string, object>> = {};
  for (const operation of operations) {
    (paths[operation.path.replace(/:(\w+)/g, "{$1}")] ??= {})[operation.method] =
      describe(operation);
  }
  return {
    openapi: "3.1.0",
    info: { title: "Roomwright", version: packageVersion() },
    // Relative to the description's own address, so that it holds under any prefix.
    servers: [{ url: ".." }],
    paths,
    components: { schemas, securitySchemes: { token: { type: "http", scheme: "bearer" } } },
  };
}
