// Until a function has run many times, V8 builds each object literal in C++, and calls into it again for every value.
// An empty object and plain assignments stay in machine code, and most of the hook's functions run once or twice.
import ts from "typescript";
import { withChildren } from "./rewrite.mjs";

/** The same code, in which `{ a: x, b }` within a function is `(o = {}, o.a = x, o.b = b, o)`. */
export function withAssignedObjects(code) {
  const file = ts.createSourceFile("code.js", code, ts.ScriptTarget.Latest, true);

  /** `scope` counts the variables that the nearest function needs. Outside a function's body there is none. */
  const textOf = (node, scope) => {
    if (scope && isRewritable(node)) return assignments(node, scope);
    const inner = ts.isFunctionLike(node) || ts.isClassLike(node) ? undefined : scope;
    return withChildren(node, (child) => (child === node.body ? bodyOf(child) : textOf(child, inner)));
  };

  const bodyOf = (body) => {
    const scope = { open: 0, needed: 0 };
    const text = textOf(body, scope);
    if (scope.needed === 0) return text;
    const declaration = `var ${Array.from({ length: scope.needed }, (_, index) => variable(index))};`;
    return ts.isBlock(body) ? `${text.slice(0, -1)};${declaration}}` : `{ ${declaration} return (${text}); }`;
  };

  const assignments = ({ properties }, scope) => {
    const target = variable(scope.open++);
    scope.needed = Math.max(scope.needed, scope.open);
    const kept = properties.findLastIndex((property) => !isAssignable(property)) + 1;
    const start = properties.slice(0, kept).map((property) => textOf(property, scope));
    const steps = properties
      .slice(kept)
      .map(({ name, initializer = name }) => `${target}.${name.text} = ${textOf(initializer, scope)}`);
    scope.open--;
    return ` (${target} = {${start}}, ${steps}, ${target})`;
  };

  return textOf(file);
}

/** Like link.mjs's `$$$`, a name that esbuild would reach only in a far larger bundle. */
const variable = (index) => `$$${index}`;

function isAssignable(property) {
  const isValue = ts.isPropertyAssignment(property) || ts.isShorthandPropertyAssignment(property);
  return isValue && ts.isIdentifier(property.name) && property.name.text !== "__proto__";
}

/** An assignment would run a setter, or fail on a getter, and the left side of one is no literal at all. */
function isRewritable(node) {
  if (!ts.isObjectLiteralExpression(node) || ts.isAssignmentTarget(node)) return false;
  const isPlain = (property) => !ts.isAccessor(property) && property.name?.text !== "__proto__";
  return node.properties.length > 0 && node.properties.every(isPlain) && isAssignable(node.properties.at(-1));
}
