import { readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { ROOT, run } from "../../scripts/programs.ts";
import { nativeEnvironment } from "../../scripts/toolchain.ts";
import { built } from "../engine/fixtures.ts";
import { useCommand, usePackage } from "./uses.ts";

const released = (name) => readFileSync(new URL(name, import.meta.url), "utf8");

/** Where `now` lacks something that was released. It may have more fields, and more entries in its lists. */
function losses(then, now, path = "") {
  if (Array.isArray(then) && Array.isArray(now)) {
    let next = 0;
    return then.flatMap((entry, at) => {
      const found = now.findIndex((other, place) => place >= next && losses(entry, other, path).length === 0);
      if (found < 0) return losses(entry, now[next], `${path}[${at}]`);
      next = found + 1;
      return [];
    });
  }
  if (then && now && typeof then === "object" && typeof now === "object")
    return Object.keys(then).flatMap((key) => losses(then[key], now[key], `${path}/${key}`));
  const isKept = then === now || (then === "…" && typeof now === "string");
  return isKept ? [] : [`${path}: ${JSON.stringify(then)} is now ${JSON.stringify(now)}`];
}

test("a lost field, value or entry is noticed, and an added one is not", () => {
  const then = { a: 1, list: [{ b: 2 }, { b: 3 }], answer: "…" };
  expect(losses(then, { a: 1, more: 0, list: [{ b: 2, c: 0 }, {}, { b: 3 }], answer: "Yes." })).toEqual([]);
  expect(losses(then, { a: "1", list: [{ b: 3 }, { b: 2 }] })).toHaveLength(3);
});

test("the command has the released flags, and gives the released JSON, CSV, slices and traces", () => {
  run("cargo", ["build", "--quiet"], { env: nativeEnvironment() });
  const now = useCommand(join(ROOT, "target/debug/binlogscope"));
  expect(losses(JSON.parse(released("command.json")), now)).toEqual([]);
});

test("the package has the released names, and gives the released answers", async () => {
  expect(losses(JSON.parse(released("package-calls.json")), await usePackage(built))).toEqual([]);
});

describe("the package's types", () => {
  const OLD = join(ROOT, "tests/release/api.d.ts");
  const NEW = join(ROOT, "lib/index.d.ts");
  /** What callers make. All other types are made by the package. */
  const INPUT = /(Request|Settings|Options|Filter|Range|Search|Assets|Source|Schema|Failure)$/;

  function compileErrors(text) {
    const [path, options] = [join(ROOT, "caller.ts"), { strict: true, noEmit: true, types: [] }];
    const host = ts.createCompilerHost(options);
    host.readFile = (name) => {
      if (name === path) return text;
      const declared = ts.sys.readFile(name)?.replaceAll("#private;", "");
      // An output may gain new codes, so the released ones are compared apart.
      return name === OLD ? declared.replace(/(type (FindingCode|Trait) = )[^;]+/g, "$1string") : declared;
    };
    const program = ts.createProgram([path], options, host);
    return ts.getPreEmitDiagnostics(program).map((d) => ts.flattenDiagnosticMessageText(d.messageText, "\n"));
  }

  const imports = `import * as Old from "${OLD.slice(0, -5)}"; import * as New from "${NEW.slice(0, -5)}";
    type Fits<Wide, Narrow extends Wide> = Narrow;`;

  test("take all that the released ones took, and give all that they gave", () => {
    const declarations = released("api.d.ts").matchAll(
      /^export (?:type|interface) (\w+)(<)?(?: = ("[^;]+))?/gm,
    );
    const checks = [...declarations].map(([, name, isGeneric, choices]) => {
      const [then, now] = ["Old", "New"].map((side) => `${side}.${name}${isGeneric ? "<{}>" : ""}`);
      if (choices) return `type Has${name} = Fits<${now}, ${choices}>;`;
      const keys = `type Keys${name} = Fits<keyof ${now}, keyof ${then}>;`;
      return `${keys} type Is${name} = ${INPUT.test(name) ? `Fits<${now}, ${then}>` : `Fits<${then}, ${now}>`};`;
    });
    // Methods are compared both ways, which would let a parameter narrow. Functions are not.
    const calls = `type Calls<T> = { [K in keyof T]: T[K] extends (...a: infer A) => infer R ? (...a: A) => R : T[K] };
      type OfLog = Fits<Calls<Old.Log>, Calls<New.Log>>;
      type OfDecoder = Fits<Calls<Old.Decoder>, Calls<New.Decoder>>;
      const functions: typeof Old = New;`;
    expect(checks.length).toBeGreaterThan(100);
    expect(compileErrors([imports, ...checks, calls].join("\n"))).toEqual([]);
  });

  test("are compared by a compiler that can refuse them", () => {
    expect(compileErrors(`${imports} type Wrong = Fits<Old.Summary, New.Totals>;`)).toHaveLength(1);
  });
});
