// Prints {file: {name: dump}} for the JavaScript and TypeScript files named on standard input.
// It uses Babel's parser, from the folder that is its argument.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const { parse } = createRequire(`${process.argv[2]}/`)("@babel/parser");
const LAYOUT_KEYS = new Set([
  "start",
  "end",
  "loc",
  "extra",
  "leadingComments",
  "trailingComments",
  "innerComments",
]);
const FUNCTION_VALUES = new Set(["FunctionExpression", "ArrowFunctionExpression"]);
// What `exports.a`, `this.a` and `A.prototype.b` have that is no part of the name.
const NAME_NOISE = /^(module\.)?exports(\.|$)|^this\.|prototype\./g;

// Spells out a syntax tree, without what is only formatting.
function dump(node) {
  return JSON.stringify(node, function (key, value) {
    if (LAYOUT_KEYS.has(key)) return undefined;
    if (key === "key" && !this.computed) return String(value.name ?? value.value ?? value.id?.name);
    if (value?.type === "TSParenthesizedType") return value.typeAnnotation;
    if (value?.type === "DirectiveLiteral") return value.value;
    if (key === "body" && Array.isArray(value)) {
      return value.filter((statement) => statement.type !== "EmptyStatement");
    }
    return value;
  });
}

// Returns a name such as `a.b.c`, or nothing if a part of it is computed.
function dottedName(node) {
  if (node.type === "ThisExpression") return "this";
  if (node.type === "MemberExpression" && !node.computed) {
    const owner = dottedName(node.object);
    const member = dottedName(node.property);
    if (!owner || !member) return undefined;
    return `${owner}.${member}`;
  }
  return node.name ?? node.value;
}

function keyName(node) {
  if (node.computed) return undefined;
  return dottedName(node.key);
}

// Returns the name of the function that a node defines, if it defines one.
function functionName(node) {
  switch (node.type) {
    case "FunctionDeclaration":
    case "TSDeclareFunction":
      return node.id?.name;
    case "ClassMethod":
    case "ObjectMethod":
    case "TSDeclareMethod":
      return keyName(node);
    case "VariableDeclarator":
      if (!FUNCTION_VALUES.has(node.init?.type)) return undefined;
      return node.id.name;
    case "ObjectProperty":
      if (!FUNCTION_VALUES.has(node.value.type)) return undefined;
      return keyName(node);
    case "AssignmentExpression": {
      if (!FUNCTION_VALUES.has(node.right.type)) return undefined;
      const target = String(dottedName(node.left) || "").replace(NAME_NOISE, "");
      return target || node.right.id?.name;
    }
    default:
      return undefined;
  }
}

// Returns the name that a function or a type declares, if the node is one.
function declaredName(node) {
  if (["ClassDeclaration", "TSModuleDeclaration"].includes(node.type)) return node.id?.name;
  return functionName(node);
}

// Returns the name that a node puts before the names inside it, if any.
function scopeName(node, ancestors) {
  const declared = declaredName(node);
  if (declared) return declared;
  if (node.type === "VariableDeclarator") {
    const isLocal = ancestors.some((ancestor) => /Function|Method/.test(ancestor.type));
    if (!isLocal) return node.id.name;
  }
  if (["FunctionExpression", "ClassExpression"].includes(node.type)) {
    const parent = ancestors.at(-1);
    const isNamedByParent = declaredName(parent) || parent.type === "VariableDeclarator";
    if (!isNamedByParent) return node.id?.name;
  }
  return undefined;
}

// `const` and `export` are part of a declaration that stands alone.
function wholeDeclaration(node, ancestors) {
  let whole = node;
  let outer = ancestors.at(-1);
  if (node.type === "VariableDeclarator" && outer.declarations.length === 1) {
    whole = outer;
    outer = ancestors.at(-2);
  }
  if (outer.type.startsWith("Export")) return outer;
  return whole;
}

function collectFunctions(node, ancestors, prefix, dumpsByName) {
  const name = functionName(node);
  if (name) {
    dumpsByName[prefix + name] ??= [];
    dumpsByName[prefix + name].push(dump(wholeDeclaration(node, ancestors)));
  }
  const scope = scopeName(node, ancestors);
  const innerPrefix = scope ? `${prefix}${scope}.` : prefix;
  for (const [key, value] of Object.entries(node)) {
    if (LAYOUT_KEYS.has(key)) continue;
    for (const child of [value].flat()) {
      if (child?.type) collectFunctions(child, [...ancestors, node], innerPrefix, dumpsByName);
    }
  }
}

// Returns a file's syntax tree, or null if it does not parse.
function parseFile(file) {
  const plugin = file.endsWith(".ts") ? "typescript" : "jsx";
  const options = { sourceType: "unambiguous", errorRecovery: true, plugins: [plugin] };
  try {
    return parse(readFileSync(file, "utf8"), options).program;
  } catch (error) {
    if (error instanceof SyntaxError) return null;
    throw error;
  }
}

const functionsByFile = {};
for (const file of JSON.parse(readFileSync(0, "utf8"))) {
  const program = parseFile(file);
  if (!program) continue;
  // With no prototype, since a function may be called `constructor`.
  const dumpsByName = Object.create(null);
  collectFunctions(program, [], "", dumpsByName);
  const entries = Object.entries(dumpsByName).map(([name, dumps]) => [name, dumps.sort().join()]);
  functionsByFile[file] = Object.fromEntries(entries);
}
console.log(JSON.stringify(functionsByFile));
