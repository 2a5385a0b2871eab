// Joins units into parts. A part is a function that src/io/linker.ts calls, and that gives the units which other parts
// use. It asks for another part only where its code comes to one of that part's units.

/**
 * The code of each part. `parts` lists the units of each, and the first unit of the first is given as `main`. With
 * `firstIsCore`, the other parts take what they need from the first one as they start, which makes for less code.
 */
export function link(parts, { firstIsCore }) {
  const homes = new Map(parts.flatMap((units, index) => units.map((unit) => [unit, index])));
  const exported = parts.map(() => new Set());
  exported[0].add(`main: ${parts[0][0].name}`);
  const homeOf = (unit) => {
    exported[homes.get(unit)].add(unit.name);
    return homes.get(unit);
  };
  const isInCore = (unit) => firstIsCore && homes.get(unit) === 0;
  const bodies = parts.map((units, index) =>
    bodyOf(units, { isLocal: (unit) => homes.get(unit) === index, isInCore, homeOf }),
  );
  return bodies.map(
    (body, index) => `function ($links, $require, __dirname) {
      "use strict";
      var $$$ = $links.load;
      ${body}
      return { __proto__: null, ${[...exported[index]]} };
    }`,
  );
}

function bodyOf(units, { isLocal, isInCore, homeOf }) {
  const fromCore = new Set();
  const use = ({ uses: unit, isStored }) => {
    if (unit.constant !== undefined && !unit.isAssigned) return `(${unit.constant})`;
    if (isLocal(unit)) return unit.name;
    const home = homeOf(unit);
    if (!isInCore(unit)) return isStored ? `$links.later(${home}, "${unit.name}")` : `($$$(${home}).${unit.name})`;
    fromCore.add(unit.name);
    return unit.name;
  };
  const piece = (each) => {
    if (typeof each === "string") return each;
    if (each.uses) return use(each);
    return isLocal(each.holds) ? each.holds.key + textOf(each.holds) : "";
  };
  const textOf = ({ code }) => code.map(piece).join("");
  const standIns = ({ name, code }) => {
    const absent = code.flatMap(({ holds }) => (holds && !isLocal(holds) ? [holds] : []));
    const keys = JSON.stringify(absent.map(({ key }) => key));
    const places = absent.map((method) => `${homeOf(method)} ${method.name}`);
    return absent.length === 0 ? "" : `$links.laterMethods(${name}, ${keys}, "${places}");\n`;
  };
  const declarationOf = (unit) => {
    if (unit.kind !== "method") return textOf(unit) + standIns(unit);
    return isLocal(unit.owner) ? "" : `function ${unit.name}${textOf(unit)}`;
  };
  const declarations = units.toSorted((left, right) => left.place - right.place).map(declarationOf);
  return (fromCore.size > 0 ? `var { ${[...fromCore]} } = $$$(0);\n` : "") + declarations.join("");
}
