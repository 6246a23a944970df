// Turns the catalogue's queries into MCP tools. Agents pay for every word of these in every session.
import type { Tool } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { type ToolName, tools } from '../queries/catalogue';
import { InputError, type Query } from '../queries/query';
import { entryOf } from '../shared/collections';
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

function camelCase(name: string): string {
  return name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
}

export function queryOf(name: ToolName): Query {
  return tools[name] as unknown as Query;
}

const offsetField = z.number().int().min(0).optional();

/** By the query's own names. */
function fieldsOf(name: ToolName): [string, z.ZodType][] {
  const { pages, isRanked, defaults = {} } = OFFERS[name];
  const shape: Record<string, z.ZodType> = {
    ...queryOf(name).input.shape,
    ...(pages && !isRanked && { offset: offsetField }),
  };
  return Object.entries(shape)
    .filter(([field]) => !WITHHELD_INPUTS.includes(field))
    .map(([field, type]) => [
      field,
      field in defaults ? type.prefault(defaults[field]).describe(type.description ?? '') : type,
    ]);
}

const inputs = new Map<ToolName, z.ZodObject>();

function inputOf(name: ToolName): z.ZodObject {
  return entryOf(inputs, name, () =>
    z.strictObject(Object.fromEntries(fieldsOf(name).map(([field, type]) => [snakeCase(field), type]))),
  );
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
  return Object.fromEntries(Object.entries(data).map(([field, value]) => [camelCase(field), value]));
}

function inputSchemaOf(name: ToolName): Tool['inputSchema'] {
  const { properties, required } = z.toJSONSchema(inputOf(name), { io: 'input' });
  const fields = Object.entries(properties as Record<string, JsonSchema>).map(([field, schema]) => [
    field,
    {
      type: schema.type,
      enum: schema.enum,
      default: schema.default || undefined,
      description: field in SHORT_DESCRIPTIONS ? SHORT_DESCRIPTIONS[field] : schema.description,
    },
  ]);
  return { type: 'object', properties: Object.fromEntries(fields) as Tool['inputSchema']['properties'], required };
}

function jsonTypeOf(field: z.ZodType): string | undefined {
  const { type } = (field instanceof z.ZodOptional ? (field.unwrap() as z.ZodType) : field).def;
  return type === 'enum' ? 'string' : ['string', 'number', 'boolean', 'array', 'object'].find((own) => own === type);
}

/** The top level only: the whole would be several times the size of everything else here. */
function outputSchemaOf(name: ToolName): Tool['outputSchema'] {
  const shape: Record<string, z.ZodType> = (queryOf(name).output as z.ZodObject).shape;
  const fields = Object.entries(shape).map(([field, type]) => [field, { type: jsonTypeOf(type) }] as const);
  const shared = { warnings: { type: 'array' }, more: { type: 'string' } };
  return { type: 'object', properties: { ...Object.fromEntries(fields), ...shared } };
}

export function describeTool(name: ToolName): Tool {
  return {
    name: snakeCase(name),
    description: queryOf(name).description,
    inputSchema: inputSchemaOf(name),
    outputSchema: outputSchemaOf(name),
    annotations: { readOnlyHint: true, openWorldHint: false },
  };
}
