// Turns a query's input schema into a command's argument and flags.
import { Argument, InvalidArgumentError, Option } from 'commander';
import * as z from 'zod';
import type { Query } from '../queries/query';

function kebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

function parseNumber(text: string): number {
  if (text.trim() === '' || Number.isNaN(Number(text))) throw new InvalidArgumentError('It is not a number.');
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function optionFor(name: string, field: z.ZodType): Option {
  const fallback = field.safeParse(undefined).data;
  const type = field instanceof z.ZodDefault || field instanceof z.ZodOptional ? field.unwrap() : field;
  const flag = kebabCase(name);
  if (type instanceof z.ZodBoolean) return new Option(fallback ? `--no-${flag}` : `--${flag}`, field.description);
  if (type instanceof z.ZodArray)
    return new Option(`--${flag} <value>`, `${field.description}; repeatable`).argParser(collect);

  const option = new Option(
    `--${flag} <${type instanceof z.ZodNumber ? 'number' : 'value'}>`,
    field.description,
  ).default(fallback);
  if (type instanceof z.ZodEnum) return option.choices(type.options.map(String));
  return type instanceof z.ZodNumber ? option.argParser(parseNumber) : option;
}

export function optionsOf({ input, argument }: Query): Option[] {
  return Object.entries(input.shape as Record<string, z.ZodType>)
    .filter(([name]) => name !== argument)
    .map(([name, field]) => optionFor(name, field));
}

export function argumentOf({ input, argument }: Query): Argument | undefined {
  if (!argument) return undefined;
  const field = input.shape[argument] as z.ZodType;
  const name = kebabCase(argument);
  return new Argument(field.safeParse(undefined).success ? `[${name}]` : `<${name}>`, field.description);
}
