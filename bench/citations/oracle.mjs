// Prints {file: {name: dump}} for the JavaScript and TypeScript files named on standard input, using Babel's parser.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { parse } = createRequire(`${process.argv[2]}/`)("@babel/parser");
const LAYOUT = new Set(["start", "end", "loc", "extra", "leadingComments", "trailingComments", "innerComments"]);
const FUNCTIONS = new Set(["FunctionExpression", "ArrowFunctionExpression"]);

function dump(node) {
  return JSON.stringify(node, function (key, value) {
    if (LAYOUT.has(key)) return undefined;
    if (key === "key" && !this.computed) return String(value.name ?? value.value ?? value.id?.name);
    if (value?.type === "TSParenthesizedType") return value.typeAnnotation;
    if (value?.type === "DirectiveLiteral") return value.value;
    if (key === "body" && Array.isArray(value)) return value.filter((item) => item.type !== "EmptyStatement");
    return value;
  });
}

function dotted(node) {
  if (node.type === "MemberExpression" && !node.computed) {
    const [owner, member] = [dotted(node.object), dotted(node.property)];
    return owner && member && `${owner}.${member}`;
  }
  return node.type === "ThisExpression" ? "this" : (node.name ?? node.value);
}

// The name that a node gives to a function or to a scope, and whether it is a function.
function naming(node) {
  if (["FunctionDeclaration", "TSDeclareFunction"].includes(node.type)) return [node.id?.name, true];
  if (["ClassMethod", "ObjectMethod", "TSDeclareMethod"].includes(node.type)) return [!node.computed && dotted(node.key), true];
  if (["ClassDeclaration", "TSModuleDeclaration"].includes(node.type)) return [node.id?.name, false];
  if (node.type === "VariableDeclarator" && FUNCTIONS.has(node.init?.type)) return [node.id.name, true];
  if (node.type === "ObjectProperty" && FUNCTIONS.has(node.value.type)) return [!node.computed && dotted(node.key), true];
  if (node.type === "AssignmentExpression" && FUNCTIONS.has(node.right.type)) {
    const name = String(dotted(node.left) || "").replace(/^(module\.)?exports(\.|$)|^this\.|prototype\./g, "");
    return [name || node.right.id?.name, true];
  }
  return [null, false];
}

function walk(node, parents, scope, found) {
  let [name, isFunction] = naming(node);
  const parent = parents.at(-1);
  if (!name && node.type === "VariableDeclarator" && !parents.some((p) => /Function|Method/.test(p.type))) name = node.id.name;
  if (!name && /^(Function|Class)Expression$/.test(node.type) && !naming(parent)[0] && parent.type !== "VariableDeclarator") name = node.id?.name;
  if (name && isFunction) {
    // `const` and `export` are part of a declaration that stands alone.
    const alone = node.type === "VariableDeclarator" && parent.declarations.length === 1;
    const outer = parents.at(alone ? -2 : -1);
    const whole = outer.type.startsWith("Export") ? outer : alone ? parent : node;
    (found[scope + name] ??= []).push(dump(whole));
  }
  for (const [key, value] of Object.entries(node)) {
    for (const child of LAYOUT.has(key) ? [] : [value].flat()) {
      if (child?.type) walk(child, [...parents, node], name ? `${scope}${name}.` : scope, found);
    }
  }
}

const result = {};
for (const file of JSON.parse(readFileSync(0, "utf8"))) {
  const options = { sourceType: "unambiguous", errorRecovery: true, plugins: [file.endsWith(".ts") ? "typescript" : "jsx"] };
  let program;
  try {
    program = parse(readFileSync(file, "utf8"), options).program;
  } catch (error) {
    if (error instanceof SyntaxError) continue;
    throw error;
  }
  const found = Object.create(null);
  walk(program, [], "", found);
  result[file] = Object.fromEntries(Object.entries(found).map(([name, dumps]) => [name, dumps.sort().join()]));
}
console.log(JSON.stringify(result));
