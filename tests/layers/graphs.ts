/** Who uses whom, read from the source text. */

import { dirname, join } from "node:path";
import ts from "typescript";

/** For each file, the files that it uses. */
export type Graph = Map<string, string[]>;

/** One cycle as the files along it, or nothing. */
export function findCycle(graph: Graph): string[] | undefined {
  const done = new Set<string>();
  const walk = (file: string, path: string[]): string[] | undefined => {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (done.has(file)) return undefined;
    done.add(file);
    for (const next of graph.get(file) ?? []) {
      const cycle = walk(next, [...path, file]);
      if (cycle) return cycle;
    }
    return undefined;
  };
  return [...graph.keys()].map((file) => walk(file, [])).find(Boolean);
}

/** Without comments, strings and the tests at its end. */
function rustCode(text: string): string {
  const [code = ""] = text.split(/^(?:#\[test\]|#\[cfg\(test\)\]\n(?!mod \w+;))/m);
  return code.replace(/\/\/.*|'(?:\\.|[^'\\])'|"(?:\\.|[^"\\])*"/g, "");
}

/** `a::{b, c::{d, e}}` as `a::b, a::c::d, a::c::e`. */
function flattened(tree: string): string {
  const next = tree.replace(/([\w:]+::)\{([^{}]*)\}/, (_, prefix: string, items: string) =>
    items.replace(/(^|,)\s*(?=[\w*])/g, `$1${prefix}`),
  );
  return next === tree ? tree : flattened(next);
}

const moduleOf = (file: string) => file.replace(/(^|\/)(lib|main|mod)\.rs$|\.rs$/, "");

/**
 * The files of one crate, by their paths under `src`. A file uses those that its paths name, and the file of
 * each type that it gives methods to uses it in turn.
 */
export function rustGraph(files: Record<string, string>): Graph {
  const modules = new Map(Object.keys(files).map((file) => [moduleOf(file), file]));
  const codes = Object.entries(files).map(([file, text]) => [file, rustCode(text)] as const);
  const graph: Graph = new Map();
  for (const [file, code] of codes) {
    const paths = code.replace(/\buse [^;]+;/g, flattened).match(/(?<![\w:])\w+(?:::[\w*]+)+/g) ?? [];
    const used = paths.map((path) => {
      let module = moduleOf(file);
      for (const name of path.split("::")) {
        const inner = join(module, name === "super" ? ".." : name).replace(/^\.$/, "");
        if (name === "crate") module = "";
        else if (modules.has(inner)) module = inner;
        else break;
      }
      return modules.get(module) ?? file;
    });
    graph.set(
      file,
      [...new Set(used)].filter((other) => other !== file),
    );
  }
  for (const [file, code] of codes) {
    for (const [, type = ""] of code.matchAll(/^impl(?:<[^{]*?>)? (\w+)(?:<[^{]*?>)? \{/gm)) {
      const declares = (text: string) => new RegExp(`\\b(struct|enum) ${type}\\b`).test(text);
      const home = declares(code) ? undefined : codes.find(([, other]) => declares(other));
      if (home) graph.get(home[0])?.push(file);
    }
  }
  return graph;
}

export function typescriptGraph(files: Record<string, string>): Graph {
  const imported = ([file, text]: [string, string]): [string, string[]] => {
    const paths = ts.preProcessFile(text).importedFiles.map(({ fileName }) => join(dirname(file), fileName));
    return [
      file,
      paths.flatMap((path) => [path, `${path}.ts`, `${path}.tsx`]).filter((path) => path in files),
    ];
  };
  return new Map(Object.entries(files).map(imported));
}
