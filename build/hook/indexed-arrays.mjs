// `for…of` and `[a, b] =` go through an iterator, which only V8's optimiser makes cheap, and the hook never runs long
// enough for that. Where the type checker knows the value for an array, indexes do the same with less code and garbage.
import { join } from "node:path";
import ts from "typescript";
import { CHECKOUT } from "../bundle.mjs";
import { withChildren } from "./rewrite.mjs";

/** An esbuild plugin for the TypeScript that `entry` imports. */
export function indexedArrays(entry) {
  const { config } = ts.readConfigFile(join(CHECKOUT, "tsconfig.json"), ts.sys.readFile);
  const program = ts.createProgram([entry], ts.parseJsonConfigFileContent(config, ts.sys, CHECKOUT).options);
  return {
    name: "indexed-arrays",
    setup(build) {
      build.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
        contents: withIndexes(program.getSourceFile(path), program.getTypeChecker()),
        loader: "ts",
      }));
    },
  };
}

function withIndexes(file, checker) {
  const isArray = (node) => {
    const type = checker.getTypeAtLocation(node);
    return !(type.flags & ts.TypeFlags.Any) && checker.isArrayLikeType(type);
  };

  /** `[a, , b]` as `{ 0: a, 2: b }` */
  const pattern = ({ elements }) =>
    ` {${elements.flatMap((element, index) => (ts.isOmittedExpression(element) ? [] : `${index}: ${textOf(element)}`))}}`;

  const loop = ({ initializer, expression, statement, pos }) => {
    const isNumbered = expression.expression?.name?.text === "entries" && expression.arguments?.length === 0;
    const items = isNumbered ? expression.expression.expression : expression;
    if (!isArray(items)) return undefined;
    // Not `let`, which V8 copies for each pass if the body holds a function.
    const [array, index] = [`$array${pos}`, `$index${pos}`];
    const item = `${array}[${index}]`;
    const pair = isNumbered && initializer.declarations?.[0].name.elements?.filter(ts.isBindingElement);
    if (isNumbered && pair?.length !== 2) return undefined;
    const binding = isNumbered ? `let ${textOf(pair[0])} = ${index}, ${textOf(pair[1])}` : textOf(initializer);
    return `\nfor (var ${array} = ${textOf(items)}, ${index} = 0; ${index} < ${array}.length; ${index}++) {
      ${binding} = ${item};
      ${textOf(statement)}
    }`;
  };

  const textOf = (node) => {
    const isFixed = ts.isArrayBindingPattern(node) && !node.elements.some(({ dotDotDotToken }) => dotDotDotToken);
    if (isFixed && isArray(node)) return pattern(node);
    // At the top of a module, a loop's variables would become units.
    const isLoop = ts.isForOfStatement(node) && !node.awaitModifier && ts.findAncestor(node, ts.isFunctionLike);
    return (isLoop && loop(node)) || withChildren(node, textOf);
  };

  return textOf(file);
}
