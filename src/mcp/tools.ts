// Turns the catalogue's queries into MCP tools. Agents pay for every word of these in every session.
import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { type ToolName, tools } from '../queries/catalogue';
import { InputError, type Query } from '../queries/query';
import { OFFERS, WITHHELD_INPUTS } from './offers';

type JsonSchema = z.core.JSONSchema.JSONSchema;

/** Inputs that most tools have, and whose names say enough. */
const SHORT_DESCRIPTIONS: Record<string, string | undefined> = {
  session_id: undefined,
  limit: undefined,
  offset: undefined,
  provider: undefined,
  model: undefined,
  agent: undefined,
  before: undefined,
  after: '2026-12-31, yesterday, 7d',
  days: 'The last N',
  project: 'Folder, name or "all"',
};

export const TOOL_NAMES = Object.keys(tools) as ToolName[];

export function snakeCase(name: string): string {
  return name.replace(/-|(?=[A-Z])/g, '_').toLowerCase();
}

export function queryOf(name: ToolName): Query {
  return tools[name] as unknown as Query;
}

/** By the query's own names. */
function fieldsOf(name: ToolName): [string, z.ZodType][] {
  const { pages, isRanked, defaults = {} } = OFFERS[name];
  const shape: Record<string, z.ZodType> = {
    ...queryOf(name).input.shape,
    ...(pages && !isRanked && { offset: z.number().int().min(0).optional() }),
  };
  return Object.entries(shape)
    .filter(([field]) => !WITHHELD_INPUTS.includes(field))
    .map(([field, type]) => [
      field,
      field in defaults ? type.prefault(defaults[field]).describe(type.description ?? '') : type,
    ]);
}

function inputOf(name: ToolName): z.ZodObject {
  return z.strictObject(Object.fromEntries(fieldsOf(name).map(([field, type]) => [snakeCase(field), type])));
}

/** The question that a call's arguments ask. */
export function questionFrom(name: ToolName, given: Record<string, unknown> = {}): Record<string, unknown> {
  const input = inputOf(name);
  // Some models send null for what they mean to leave out.
  const { data, error } = input.safeParse(Object.fromEntries(Object.entries(given).filter(([, own]) => own !== null)));
  if (error) {
    const causes = error.issues.map(({ path, message }) => [...path, message].join(': '));
    throw new InputError(`${causes.join('; ')}. The inputs are: ${Object.keys(input.shape).join(', ')}.`);
  }
  return Object.fromEntries(fieldsOf(name).map(([field]) => [field, data[snakeCase(field)]]));
}

function objectSchema(schema: JsonSchema, shorten: (field: JsonSchema, name: string) => object): Tool['inputSchema'] {
  const fields = Object.entries(schema.properties as Record<string, JsonSchema>);
  const properties = Object.fromEntries(fields.map(([name, field]) => [name, shorten(field, name)]));
  return { type: 'object', properties, required: schema.required } as Tool['inputSchema'];
}

export function describeTool(name: ToolName): Tool {
  const { description, output } = queryOf(name);
  const answer = (output as z.ZodObject).extend({ warnings: z.array(z.string()), more: z.string().optional() });
  return {
    name: snakeCase(name),
    description,
    inputSchema: objectSchema(z.toJSONSchema(inputOf(name), { io: 'input' }), (field, fieldName) => ({
      type: field.type,
      enum: field.enum,
      default: field.default || undefined,
      description: fieldName in SHORT_DESCRIPTIONS ? SHORT_DESCRIPTIONS[fieldName] : field.description,
    })),
    // The top level only: the whole would be several times the size of everything else here.
    outputSchema: { ...objectSchema(z.toJSONSchema(answer), ({ type }) => ({ type })), required: undefined },
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}
