// Cuts a bundle into units: its top-level functions, its data, and the methods of its classes. esbuild gives every
// top-level name once and lets nothing shadow it, so a name alone says which unit is meant.
import ts from "typescript";

/** A shorter method costs less than loading it apart would. */
const MIN_METHOD_LENGTH = 160;

/** Numbers, their products and short strings are copied to where they are used. */
const SHORT_CONSTANT = /^(?:\d[\de.* ]*|"[^"]{0,20}")$/;

/**
 * Each unit is `{ name, module, place, kind, code, team }`, in the bundle's order.
 * - `kind` is `function`, `method` (which has an `owner` and a `key`), `class` or `data`.
 * - `code` lists text, `{ uses }` for another unit's name, and `{ holds }` for a class's method. A use `isStored` when
 *   data only keeps a function for later.
 * - A `constant` is short enough to stand in place of the name.
 * - The units of one `team` must be loaded together.
 */
export function unitsOf(bundle) {
  const file = ts.createSourceFile("bundle.js", bundle, ts.ScriptTarget.Latest, true);
  const units = new Map();
  const loose = [];
  let module = "runtime";
  for (const statement of file.statements) {
    module = /^\/\/ (\S+\.\w+)$/m.exec(bundle.slice(statement.pos, statement.getStart()))?.[1] ?? module;
    const declared = declaredBy(statement);
    for (const unit of declared ?? []) {
      units.set(unit.name, Object.assign(unit, { module, place: units.size, team: [unit] }));
    }
    if (!declared) loose.push({ statement, module });
  }
  for (const unit of units.values()) {
    if (unit.node) unit.code.push(...codeOf(unit.node, unit, units, unit.from), ";\n");
  }
  for (const { statement, module } of loose) attach(statement, module, units);
  const [{ name, propertyName = name }] = file.statements.find(ts.isExportDeclaration).exportClause.elements;
  units.get(propertyName.text).isExported = true;
  const uses = (unit) => unit.code.flatMap((piece) => piece.uses ?? []);
  for (const unit of units.values()) for (const used of uses(unit)) if (used.isAssigned) unite(unit, used);
  return [...units.values()];
}

/** Nothing for a statement that declares nothing. */
function declaredBy(statement) {
  if (ts.isExportDeclaration(statement)) return [];
  if (ts.isFunctionDeclaration(statement)) {
    return [{ name: statement.name.text, kind: "function", code: [], node: statement }];
  }
  if (ts.isImportDeclaration(statement)) {
    return statement.importClause.namedBindings.elements.map(({ name, propertyName = name }) => ({
      name: name.text,
      kind: "data",
      code: [`var ${name.text} = $require(${statement.moduleSpecifier.getText()}).${propertyName.text};\n`],
    }));
  }
  if (!ts.isVariableStatement(statement)) return undefined;
  return statement.declarationList.declarations.flatMap((node) => {
    const { name, initializer: value } = node;
    if (!ts.isIdentifier(name)) throw new Error(`The hook cannot destructure at the top level: ${name.getText()}`);
    const isClass = value !== undefined && ts.isClassExpression(value);
    const kind = isClass ? "class" : value && ts.isFunctionLike(value) ? "function" : "data";
    const constant = SHORT_CONSTANT.exec(value?.getText() ?? "")?.[0];
    const unit = { name: name.text, kind, constant, code: ["var "], node };
    return [unit, ...(isClass ? methodsOf(value, unit) : [])];
  });
}

function methodsOf(body, owner) {
  const needsClass = (node) => node.kind === ts.SyntaxKind.SuperKeyword || ts.isPrivateIdentifier(node);
  const isApart = (member) =>
    ts.isMethodDeclaration(member) &&
    ts.isIdentifier(member.name) &&
    !member.modifiers &&
    !member.asteriskToken &&
    member.getWidth() >= MIN_METHOD_LENGTH &&
    !descendantsOf(member).some(needsClass);
  owner.innerName = body.name?.text;
  return body.members.filter(isApart).map((node) => {
    const key = node.name.text;
    return { name: `${owner.name}$${key}`, kind: "method", owner, key, code: [], node, from: node.name.end };
  });
}

function descendantsOf(root) {
  const found = [];
  const visit = (node) => void (found.push(node) && ts.forEachChild(node, visit));
  visit(root);
  return found;
}

/** The text of a node of `unit`, cut wherever it names another unit. */
function codeOf(root, unit, units, from = root.getStart()) {
  const { text } = root.getSourceFile();
  const code = [];
  let done = from;
  const replace = (node, ...pieces) => {
    code.push(text.slice(done, node.getStart()), ...pieces);
    done = node.end;
  };
  const visit = (node, isLoading) => {
    const method = ts.isMethodDeclaration(node) && units.get(`${unit.name}$${node.name.text}`);
    if (method && method.node === node && node !== root) return replace(node, { holds: method });
    if (isLoading && isSpecTable(node, unit)) {
      code.push(text.slice(done, node.getStart()), "{ __proto__: null,");
      done = node.getStart() + 1;
    }
    if (!ts.isIdentifier(node)) {
      const isDeferred = ts.isFunctionLike(node) || ts.isPropertyDeclaration(node);
      return ts.forEachChild(node, (child) => visit(child, isLoading && !isDeferred));
    }
    const { parent } = node;
    const uses = node.text === unit.owner?.innerName ? unit.owner : units.get(node.text);
    if (!uses || !isReference(node)) return undefined;
    if (parent.name === node && !ts.isShorthandPropertyAssignment(parent)) {
      if (parent !== uses.node && parent.parent !== uses.node) throw new Error(`${node.text} is shadowed.`);
      return undefined;
    }
    uses.isAssigned ||= assignedBy(parent) === node;
    const use = { uses, isStored: isLoading && uses.kind === "function" && isStored(node) };
    return replace(node, ts.isShorthandPropertyAssignment(parent) ? `${node.text}: ` : "", use);
  };
  visit(root, true);
  return [...code, text.slice(done, root.end)];
}

/** V8 derives a layout for each key of an object, unless it has no prototype. For a table that is wasted work. */
function isSpecTable(node, { module }) {
  if (!ts.isObjectLiteralExpression(node) || !module.includes("programs/data/")) return false;
  return node.properties.length > 8 || node.properties.some((key) => !key.name || ts.isStringLiteral(key.name));
}

/** Not the name of a property or a label. */
function isReference(node) {
  const { parent } = node;
  if (parent.propertyName === node || parent.label === node) return false;
  const isProperty =
    ts.isPropertyAccessExpression(parent) || ts.isClassElement(parent) || ts.isObjectLiteralElement(parent);
  return parent.name !== node || !isProperty || ts.isShorthandPropertyAssignment(parent);
}

function isStored(node) {
  const { parent } = node;
  return (
    ts.isPropertyAssignment(parent) ||
    ts.isShorthandPropertyAssignment(parent) ||
    ts.isArrayLiteralExpression(parent) ||
    (assignedBy(parent) !== undefined && parent.right === node)
  );
}

/** What an expression assigns to, if it does. */
function assignedBy(node) {
  const { FirstAssignment, LastAssignment, PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
  if (node.operator === PlusPlusToken || node.operator === MinusMinusToken) return node.operand;
  const kind = node.operatorToken?.kind;
  return kind >= FirstAssignment && kind <= LastAssignment ? node.left : undefined;
}

/** A statement such as `table[key] = 1` runs with the data that it fills in. Its module's other data may rely on it. */
function attach(statement, module, units) {
  const targets = descendantsOf(statement).flatMap((node) => assignedBy(node) ?? []);
  const filled = targets.map((target) => units.get(target.getFirstToken()?.getText() ?? target.text)).find(Boolean);
  if (!filled) throw new Error(`The hook cannot act as it loads: ${module} has ${statement.getText().slice(0, 80)}`);
  const data = [...units.values()].filter((unit) => unit.module === module && unit.kind === "data");
  const host = filled.kind === "data" ? data.findLast(({ node }) => node?.pos < statement.pos) : filled;
  host.code.push(...codeOf(statement, host, units), "\n");
  if (filled.kind === "data") for (const unit of data) unite(filled, unit);
}

function unite(left, right) {
  if (left.team === right.team) return;
  const team = [...left.team, ...right.team];
  for (const unit of team) unit.team = team;
}
