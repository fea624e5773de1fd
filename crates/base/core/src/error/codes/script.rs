//! The errors of running scripts.

super::section! {
    /// A script threw. `stack` names its TypeScript files and lines. If the engine refused a call, the cause says why.
    ScriptThrew = "script-threw" { message: String, stack: Vec<String> }
    expected "the script to throw nothing"
    hint "fix the code at the place named; while a game is watched, saving the fix resumes it";

    /// A script took more memory than it may have, and was stopped.
    ScriptOutOfMemory = "script-out-of-memory" { system: String, bytes: u64 }
    expected "`{system}` to keep the script within {bytes} bytes"
    hint "look for a list or a string that grows without end";

    /// A script asked for something that differs from run to run, such as the date.
    ScriptUnrepeatable = "script-unrepeatable" { name: String }
    expected "only what repeats on every host, but found `{name}`"
    hint "use `time.elapsed` or `fixedTime.tick`";

    /// A system, or another function that the engine calls, returned a promise.
    ScriptAsync = "script-async" { name: String }
    expected "`{name}` to finish before it returns, but it returned a promise"
    hint "remove `async`; keep progress in a component or resource, and go on in a later tick";

    /// A script used the `oriel` module at the wrong time, or with the wrong kind of argument.
    ScriptMisuse = "script-misuse" { wanted: String }
    expected "{wanted}"
    hint "change the call; `oriel check` finds most such mistakes";

    /// A function cannot be run as a kernel.
    KernelRefused = "kernel-refused" { kernel: String, reason: String }
    expected "`{kernel}` to be fit to run as a kernel, but {reason}"
    hint "change that, or add it with `scope.system`";

    /// Code given to `eval` failed while it ran. The cause says why.
    EvalFailed = "eval-failed" {}
    expected "the code to run to its end"
    hint "fix the cause; what it had already changed stays changed, and its commands were dropped";

    /// Code given to `eval` ran, but JSON cannot hold its result.
    EvalUnserialisable = "eval-unserialisable" { reason: String }
    expected "a result that JSON can hold, but {reason}"
    hint "end with plain data: numbers, strings, arrays and objects";
}
