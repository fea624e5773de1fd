//! The errors of tapes.

super::section! {
    /// A capture ended before all of it had been read.
    CaptureLost = "capture-lost" { reason: String }
    expected "the game still to hold the capture, but {reason}"
    hint "take another with `oriel capture`";

    /// A sound tape cannot be replayed on this device.
    TapeUnplayable = "tape-unplayable" { reason: String }
    expected "a device that can run all of the tape: {reason}"
    hint "replay it on a GPU like the one that `oriel tape summary` names";
}
