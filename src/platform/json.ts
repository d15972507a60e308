import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';

/** JSON with the comments and trailing commas that people add. The error for any other fault names its line. */
export function parseJson(text: string, { allowEmptyContent = false } = {}): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent });
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error).replaceAll(/\B[A-Z]/g, ' $&');
  throw new Error(`line ${text.slice(0, first.offset).split('\n').length} is not UTF-8 JSON: ${cause.toLowerCase()}`);
}
