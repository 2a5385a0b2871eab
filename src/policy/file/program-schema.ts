import * as z from "zod/mini";
import { GRAMMARS, OUTPUTS, type Spec, type Specs } from "../../programs/spec/format";
import { MEANINGS } from "../../programs/spec/meanings";

const OPTION = String.raw`[-+][^\s|=]+`;
const SPELLINGS = String.raw`${OPTION}(\|${OPTION})*`;
const OPTION_KEY = String.raw`${SPELLINGS}(=|==|=\?)?`;

/** Items apart by single spaces, which is how a spec's readers split them. */
function spaced(item: string): RegExp {
  return new RegExp(`^(${item})( (${item}))*$`);
}

/** The `programs` key: the format of src/programs/spec/format.ts. */
export function programsSchema(): z.ZodMiniType<Specs> {
  const matching = (pattern: RegExp, expected: string): z.ZodMiniString<string> =>
    z.string().check(z.regex(pattern, expected));
  const name = matching(/^[^\s|/]+(\|[^\s|/]+)*$/, 'a name with no folder, and any aliases after bars: "deploy|dp"');
  const subcommand = matching(/^[^\s|]+(\|[^\s|]+)*$/, 'one word, and any aliases after bars: "list|ls"');
  const optionKey = matching(
    spaced(OPTION_KEY),
    'an option\'s spellings, with "=" if it takes a value: "-o|--output="',
  );
  const condition = matching(
    spaced(String.raw`${SPELLINGS}|\d+\+?`),
    'conditions apart by spaces, each an option ("-l|--list") or a number of operands ("0", "2+")',
  );
  const operand = String.raw`(${MEANINGS.join("|")})(\.\.\.)?`;
  const override = {
    is: z.optional(z.enum(["plumbing", "reader", "writer", "foreign"])),
    operands: z.optional(
      matching(
        new RegExp(String.raw`^(?!.*\.\.\..*\.\.\.) *(${operand}( +|$))*$`),
        `meanings in order, of which one may repeat: "text read...". The meanings are ${MEANINGS.join(", ")}`,
      ),
    ),
    prints: z.optional(z.enum(OUTPUTS)),
    publishes: z.optional(z.boolean()),
  };
  const spec: z.ZodMiniType<Spec> = z.strictObject({
    ...override,
    ignore: z.optional(
      matching(
        new RegExp(String.raw`^\s*((${OPTION_KEY}|\*)(\s+|$))*$`),
        'options apart by spaces, with "=" after one that takes a value: "-v|--verbose --format="',
      ),
    ),
    options: z.optional(z.record(optionKey, z.enum(MEANINGS))),
    loads: z.optional(z.array(matching(/^[^/]/, 'a path from a folder of the project: ".tidy/plugins.js"'))),
    grammar: z.optional(z.enum(GRAMMARS)),
    when: z.optional(z.record(condition, z.strictObject(override))),
    subcommands: z.optional(
      z.record(
        subcommand,
        z.lazy(() => spec),
      ),
    ),
  });
  return z.record(name, spec);
}
