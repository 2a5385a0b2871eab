import schema from "../../rules/schema.json";

/** The keywords that zod writes into rules/schema.json. A test fails if it comes to write another. */
interface Shape {
  readonly $ref?: string;
  readonly allOf?: readonly Shape[];
  readonly anyOf?: readonly Shape[];
  readonly type?: string;
  readonly const?: unknown;
  readonly enum?: readonly unknown[];
  readonly pattern?: string;
  readonly exclusiveMinimum?: number;
  readonly items?: Shape;
  readonly required?: readonly string[];
  readonly properties?: Readonly<Record<string, Shape>>;
  readonly propertyNames?: Shape;
  readonly additionalProperties?: Shape | boolean;
  readonly definitions?: Readonly<Record<string, Shape>>;
}

const POLICY = schema as unknown as Shape;

/**
 * Whether a policy is sound as it stands, by the JSON Schema that zod generated. Building zod's own schema would cost
 * every call an eighth of Node's start-up, so it is left for a policy that fails here.
 */
export function fitsSchema(value: unknown): boolean {
  return fits(value, POLICY);
}

function fits(value: unknown, shape: Shape | boolean | undefined): boolean {
  if (typeof shape !== "object") return shape === true;
  if (shape.$ref) return fits(value, POLICY.definitions?.[shape.$ref.slice("#/definitions/".length)]);
  if (shape.allOf) return shape.allOf.every((each) => fits(value, each));
  if (shape.anyOf) return shape.anyOf.some((each) => fits(value, each));
  if (Array.isArray(value)) return shape.type === "array" && value.every((item) => fits(item, shape.items));
  if (value === null || typeof value !== shape.type) return false;
  if (typeof value === "object") return fieldsFit(value as Record<string, unknown>, shape);
  if (typeof value === "number" && !(value > (shape.exclusiveMinimum ?? -Infinity) && value < Infinity)) return false;
  if (shape.pattern && !new RegExp(shape.pattern).test(String(value))) return false;
  return shape.enum?.includes(value) ?? (shape.const ?? value) === value;
}

function fieldsFit(fields: Readonly<Record<string, unknown>>, shape: Shape): boolean {
  const { properties = {}, required = [], propertyNames = true, additionalProperties } = shape;
  for (const key of Object.keys(fields)) {
    const wanted = Object.hasOwn(properties, key) ? properties[key] : additionalProperties;
    if (!fits(key, propertyNames) || !fits(fields[key], wanted)) return false;
  }
  return required.every((key) => Object.hasOwn(fields, key));
}
