import ts from "typescript";

/** A node's text, with each child replaced by what `textOf` makes of it. */
export function withChildren(node, textOf) {
  const { text } = node.getSourceFile();
  let result = "";
  let done = node.pos;
  ts.forEachChild(node, (child) => {
    result += text.slice(done, child.pos) + textOf(child);
    done = child.end;
  });
  return result + text.slice(done, node.end);
}
