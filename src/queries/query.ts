import type * as z from 'zod';
import type { Context } from './context';

/** One question that the product answers. */
export interface Query<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  description: string;
  /** On the command line: the input field that is given without a flag, and what may follow the command's name. */
  argument?: keyof Input['shape'] & string;
  examples?: string[];
  /** Answers even when there is no history to read. */
  needsNoHistory?: boolean;
  /** Reports `events` as they happen, and answers with all of them and a cursor. */
  streams?: boolean;
  input: Input;
  output: Output;
  run(input: z.output<Input>, context: Context): z.output<Output> | Promise<z.output<Output>>;
}

export function defineQuery<Input extends z.ZodObject, Output extends z.ZodType>(
  query: Query<Input, Output>,
): Query<Input, Output> {
  return query;
}

/** The question was at fault, not the history. */
export class InputError extends Error {
  constructor(message: string) {
    super(message, { cause: 'input' }); // unlike its class, this survives the trip from a worker
  }
}
