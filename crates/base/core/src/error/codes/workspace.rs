//! The errors of the workspace.

super::section! {
    /// The project's session is not the one that `--expect` named.
    SessionMismatch = "session-mismatch" { wanted: String, found: String }
    expected "the session `{wanted}`, but the project has `{found}`"
    hint "someone else has opened the project since; `oriel workspace` says what is open";

    /// A name is not that of Play or of an open preview.
    UnknownTarget = "unknown-target" { target: String, targets: Vec<String> }
    expected "an open target called `{target}`"
    hint "open it with `oriel preview open`; `oriel workspace` lists those that are open";

    /// A request named a generation of a target that has since been replaced. Nothing was done.
    StaleTarget = "stale-target" { target: String, now: String }
    expected "`{target}` to be running, but `{now}` has taken its place"
    hint "look at the new one afresh: its entities have other ids";

    /// A target did not answer in time. The request may still take effect.
    TargetTimeout = "target-timeout" { awaited: String, seconds: f64 }
    expected "{awaited} within {seconds} s"
    hint "ask again with a longer `--timeout`, or replace the target with `oriel dev restart`";

    /// Another connection is in the middle of moving the observer.
    ObserverBusy = "observer-busy" { interaction: u64 }
    expected "the observer to be free, but interaction {interaction} has it"
    hint "wait until its owner commits or aborts it";

    /// An interaction was used after its end. `outcome` is `committed`, `aborted`, or `unknown` if it is not the asker's.
    InteractionEnded = "interaction-ended" { interaction: u64, outcome: String }
    expected "interaction {interaction} to be under way, but it is {outcome}"
    hint "start another with `oriel observer begin`";

    /// A scene file was changed by something else after its edits began, so they were not saved.
    FileChanged = "file-changed" { file: String }
    expected "`{file}` to be as it was when its edits began"
    hint "take what is on disk with `oriel scene revert`, and make the edits again";

    /// Scenes have edits that would be lost or left out.
    SceneUnsaved = "scene-unsaved" { scenes: Vec<String> }
    expected "every scene to be saved"
    hint "run `oriel scene save` or `oriel scene revert` first";

    /// There is no edit to undo, or none to redo.
    NothingToUndo = "nothing-to-undo" { verb: String }
    expected "an edit to {verb}"
    hint "`oriel workspace` gives the next `undo` and `redo`; a file that changes on disk loses its history";
}
