use std::path::Path;

use oriel_core::json;

use crate::support::{Project, evaluate, run};

#[test]
fn types_are_stripped_and_what_has_a_value_keeps_it() {
    let main = "
        import { type Shape, Kind, type Kind as K } from './kinds';
        export { Shape, Size } from './kinds';
        export * from './kinds';
        namespace Limits { export const most = 3; }
        abstract class Base<T> { constructor(readonly item: T, private extra = 2) {} declare unset: number; }
        class Box extends Base<Shape> {}
        const enum Side { Left = 'l' }
        export default [Kind.Round, Kind[6] as unknown as K, Limits.most, new Box({ n: 1 } satisfies Shape), Side.Left];";
    let kinds = "export interface Shape { n: number } export type Size = 1; export enum Kind { Flat = 5, Round }";
    assert_eq!(
        run(&[("main.ts", main), ("kinds.ts", kinds)]),
        json!([6, "Round", 3, { "item": { "n": 1 }, "extra": 2 }, "l"])
    );
}

#[test]
fn an_import_is_live_however_it_is_reached() {
    let main = "
        import { count, bump } from './counter.js';
        import * as all from './barrel/index.ts';
        import { inner, again } from './barrel';
        bump(); all.bump(); inner.bump();
        const { count: taken } = all;
        export default [count, all.count, inner.count, again, taken, all['count'], { count }, all.lacking];";
    let barrel = "export * from '../counter'; export * as inner from '../counter';
                  import { count } from '../counter'; export { count as again };";
    let counter = "export let count = 0; export function bump() { ({ count } = { count: count + 1 }); }";
    let files = [("main.ts", main), ("barrel/index.ts", barrel), ("counter.ts", counter)];
    assert_eq!(run(&files), json!([3, 3, 3, 3, 3, 3, { "count": 3 }, null]));
}

#[test]
fn a_namespace_is_sorted_and_frozen_and_leaves_out_clashes() {
    let main = "import * as ns from './both';
                let refused = 0;
                try { (ns as any).b = 5; } catch { refused++; }
                try { delete (ns as any).b; } catch { refused++; }
                export default [Object.entries(ns), Object.prototype.toString.call(ns), refused];";
    let files = [
        ("main.ts", main),
        ("both.ts", "export * from './one'; export * from './two'; const x = 3; export { x as 'odd name' };"),
        ("one.ts", "export const b = 1, clash = 1; export default 9;"),
        ("two.ts", "export const [a] = [2], clash = 2; export { b } from './one';"),
    ];
    assert_eq!(run(&files), json!([[["a", 2], ["b", 1], ["odd name", 3]], "[object Module]", 2]));
}

#[test]
fn a_cycle_runs_each_module_once_with_functions_hoisted_and_constants_not_yet_there() {
    let files = [
        ("main.ts", "import { log } from './log'; import './a'; log.push('main'); export default log;"),
        ("log.ts", "export const log: unknown[] = [];"),
        (
            "a.ts",
            "import { log } from './log'; import './b'; log.push('a'); export default function () { return 7; } export const late = 1;",
        ),
        (
            "b.ts",
            "import { log } from './log'; import early, { late } from './a'; log.push(early()); try { late; } catch (e) { log.push(e.name); }",
        ),
    ];
    assert_eq!(run(&files), json!([7, "ReferenceError", "a", "main"]));
}

#[test]
fn modules_that_use_one_name_keep_their_own_and_functions_keep_theirs() {
    let other =
        "const JSON = 'mine'; export const value = 'other'; if (value) { var hoisted = JSON; } export { hoisted };
                 export class Thing {} export function make() {} export const arrow = () => 0; export default () => 0;";
    let main = "
        import anonymous, { value as theirs, hoisted as h, Thing as T, make as m, arrow as a } from './other';
        import * as ns from './other';
        const hoisted = 'main', value$1 = 'odd', arrow = 0; class Thing {} function make() {}
        function inner(value: string) { return [value, theirs, ns.value]; }
        export default [inner('argument'), value$1, hoisted, h, JSON.stringify(1), [T, m, a, anonymous, Thing].map((f) => f.name), this];";
    let names = ["Thing", "make", "arrow", "default", "Thing"];
    assert_eq!(
        run(&[("main.ts", main), ("other.ts", other)]),
        json!([["argument", "other", "other"], "odd", "main", "mine", "1", names, null])
    );
}

#[test]
fn every_power_is_the_engines_even_in_a_package() {
    let main = "
        import { cube } from 'cubes';
        const list = [2]; let calls = 0, plain = 2; const big = 2n;
        list[calls++]! **= 3; plain **= 3;
        class Box { #side = 2; volume() { return (this.#side **= 3); } }
        const hidden = (Math: unknown) => 2 ** 3;
        export default [cube(2), list[0], plain, new Box().volume(), hidden(null), calls, String(big ** big)];";
    let files = [("main.ts", main), ("node_modules/cubes/index.js", "export const cube = (x) => x ** 3;")];
    assert_eq!(run(&files), json!([1008, 1008, 1008, 1008, 1008, 1, "4"]));
}

#[test]
fn a_global_that_hosts_do_not_share_is_absent() {
    let main = "export default [typeof performance, typeof WeakRef, typeof __host, typeof arguments, typeof Map, Object.keys({ Math })];";
    assert_eq!(
        run(&[("main.ts", main)]),
        json!(["undefined", "undefined", "undefined", "undefined", "function", ["Math"]])
    );
}

#[test]
fn files_link_as_editors_save_them() {
    let project = Project::of(&[
        (
            "main.ts",
            "\u{feff}#!/bin/oriel\r\nimport data from './my data.json' with { type: 'json' };\r\nimport { é } from './wide';\r\nexport default [data, é, `a\r\nb`] // end",
        ),
        ("my data.json", "\u{feff}{ \"__proto__\": \"\u{2028}\" }\r\n"),
    ]);
    let wide: Vec<u8> = "\u{feff}export const é = '🦊';".encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("wide.ts", wide);
    let found = evaluate(&project.link().unwrap(), "exports.default").unwrap();
    assert_eq!(found, json!([{ "__proto__": "\u{2028}" }, "🦊", "a\nb"]));
}

#[test]
fn a_stack_leads_back_to_the_lines_that_were_written() {
    let deep = "interface Gone {\n  a: 1;\n}\nconst text = `🦊\n\n`;\nexport function fail() {\n  return Math.max(\n    text.length,\n    (text as any).lacking(),\n  );\n}";
    let project =
        Project::of(&[("main.ts", "import { fail } from './lib/deep';\n\n// why\nfail();"), ("lib/deep.ts", deep)]);
    let script = project.link().unwrap();
    let stack = evaluate(&script, "0").unwrap_err();
    let frames = stack.lines().filter(|line| line.contains(" at ")).filter_map(|frame| {
        let mut numbers = frame.trim_end_matches(')').rsplit(':').map(|number| number.parse().ok());
        let (column, line) = (numbers.next()??, numbers.next()??);
        script.locate(line, column).map(|place| format!("{}:{}", place.file, place.line))
    });
    assert_eq!(frames.collect::<Vec<_>>(), ["lib/deep.ts:10", "main.ts:4"], "{stack}");
}

#[test]
fn only_what_changed_is_compiled_again_and_the_folder_leaves_no_trace() {
    // Compiled modules are shared by name within the process, so these names are this test's alone.
    let files = [("again.ts", "export { a as default } from './again-a';"), ("again-a.ts", "export const a = 1;")];
    let link = |project: &Project| {
        let mut linker = project.linker();
        (linker.file(Path::new("again.ts")).unwrap(), linker.compiled())
    };
    let project = Project::of(&files);
    let (first, _) = link(&project);
    assert!(link(&Project::of(&files)) == (first, 0));
    project.write("again-a.ts", "export const a = 2;");
    let (edited, compiled) = link(&project);
    assert_eq!((evaluate(&edited, "exports.default").unwrap(), compiled), (json!(2), 1));
}
