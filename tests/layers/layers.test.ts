import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../../scripts/programs.ts";
import { findCycle, rustGraph, typescriptGraph } from "./graphs.ts";

/** From the bottom. A crate may use only those of the lines before its own. */
const LAYERS = [
  ["encoding", "sql"],
  ["decode", "simulate"],
  ["text", "schema"],
  ["encryption", "index"],
  ["log"],
  ["rows"],
  ["records"],
  ["reports", "export"],
  ["engine", "parquet"],
  ["cli", "wasm", "wasm-decoder", "wasm-parquet"],
];

const layerOf = (crate) => LAYERS.findIndex((layer) => layer.includes(crate));
const crates = readdirSync(join(ROOT, "crates"));

function filesIn(folder, pattern) {
  const names = readdirSync(join(ROOT, folder), { recursive: true }).filter(
    (name) => pattern.test(name) && !/\btests?\.\w+$|^bin\//.test(name),
  );
  return Object.fromEntries(names.map((name) => [name, readFileSync(join(ROOT, folder, name), "utf8")]));
}

test.each(crates)("%s uses only crates below it", (crate) => {
  const manifest = readFileSync(join(ROOT, "crates", crate, "Cargo.toml"), "utf8");
  const used = [...manifest.matchAll(/^binlogscope-([\w-]+)/gm)].map(([, name]) => name);
  expect(LAYERS.flat()).toContain(crate);
  expect(used.filter((other) => layerOf(other) >= layerOf(crate))).toEqual([]);
});

test.each(crates)("the modules of %s form no cycle", (crate) => {
  expect(findCycle(rustGraph(filesIn(`crates/${crate}/src`, /\.rs$/)))).toBeUndefined();
});

test("the modules of the package and the page form no cycle", () => {
  const graph = typescriptGraph(filesIn("web", /\.tsx?$/));
  expect(graph.get("app/main.tsx")).toContain("app/shell/app.tsx");
  expect(findCycle(graph)).toBeUndefined();
});

test.each([
  ["nested uses", { "a.rs": "use crate::b::{x, c::{D, E}};", "b/mod.rs": "", "b/c.rs": "use crate::a::A;" }],
  ["a path in code", { "a.rs": "fn f() { crate::b::g() }", "b.rs": "use super::a::*;" }],
  ["a parent", { "a/mod.rs": "mod b; pub use b::B;", "a/b.rs": "use super::A;" }],
  ["methods elsewhere", { "a.rs": "pub struct A;", "b.rs": "use crate::a::A;\nimpl A {}" }],
])("a cycle through %s is found", (_, files) => {
  expect(findCycle(rustGraph({ "lib.rs": "", ...files }))).toHaveLength(3);
});
