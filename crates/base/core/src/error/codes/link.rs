//! The errors of TypeScript and playtests.

super::section! {
    /// A script breaks the grammar of TypeScript, JavaScript or JSON.
    InvalidScript = "invalid-script" { reason: String }
    expected "valid TypeScript"
    hint "correct the file at the place named";

    /// A script uses a part of the language that games cannot.
    ScriptUnsupported = "script-unsupported" { feature: String, instead: String }
    expected "a script without {feature}"
    hint "{instead}";

    /// An `import` names no file and no installed package.
    ModuleNotFound = "module-not-found" { module: String, reason: String }
    expected "a module that `{module}` names"
    hint "correct the path, or install the package with `npm install`";

    /// An `import` names something that its module does not export, or exports only as a type.
    ExportNotFound = "export-not-found" { module: String, name: String }
    expected "`{module}` to export one value named `{name}`"
    hint "export it there, or correct the name";

    /// An `import` leads to a CommonJS file.
    ModuleNotEsm = "module-not-esm" { module: String, found: String }
    expected "`{module}` to be an ES module, but it uses `require` or `module.exports`"
    hint "use a package that has an ES module build, such as `lodash-es` for `lodash`";

    /// A warning of `oriel check`: a system changes a variable that outlives it. The place is that of the change.
    StateOutsideWorld = "state-outside-world" { variable: String }
    expected "state to be in components and resources, but a system changes `{variable}`"
    hint "move it into a resource: a variable is not hashed, saved or restored, and a reload resets it";

    /// `tsc` found fault with a project's types. `rule` is its own code, such as `TS2322`.
    InvalidType = "invalid-type" { rule: String, reason: String }
    expected "the types to check"
    hint "correct the file at the place named";

    /// A TypeScript game cannot run in a browser, since the prebuilt runtime is not there and cannot be built.
    RuntimeMissing = "runtime-missing" { wanted: String }
    expected "a runtime of this `oriel` at `{wanted}`"
    hint "keep `oriel-runtime` beside the command, as its archive and `./x build` have them";

    /// A playtest's assertion did not hold, or the test threw. The place is that of the failing line.
    TestFailed = "test-failed" { message: String }
    expected "the test to pass: {message}"
    hint "look at what the failure left: a snapshot, a replay and, if the game was drawn, a picture";

    /// Some playtests failed. Under `--json`, `failures` describes the first five.
    TestsFailed = "tests-failed" { passed: u64, failed: u64, failures: Vec<crate::Value> }
    expected "every test to pass, but {failed} failed and {passed} passed"
    hint "each failure is on standard error, with the picture, snapshot and replay that it left";

    /// A picture is not like the one that a playtest keeps. `difference` is the share of pixels that look different.
    PictureDiffers = "picture-differs" { wanted: String, found: String, difference: f64, tolerance: f64 }
    expected "a picture within {tolerance} of `{wanted}`, but it differs by {difference}"
    hint "compare it with `{found}`; if that is right, run `oriel test --update`";

    /// Two runs of one playtest, the second through a restore, came apart.
    RunsDiffer = "runs-differ" { tick: u64, entity: String, field: String, first: String, second: String }
    expected "the same state in both runs, but at tick {tick} `{entity}` has {first} and then {second} for `{field}`"
    hint "look for state outside components and resources; `oriel check` finds module variables that systems change";
}
