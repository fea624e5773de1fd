//! The errors of sound.

super::section! {
    /// The host has nothing to play sound through. The game goes on in silence.
    NoSoundDevice = "no-sound-device" { reason: String }
    expected "a device to play sound through"
    hint "connect one and start again; to hear a run without one, use `oriel run --headless --ticks N --wav FILE`";

    /// The host could not play a sound. Other sounds go on.
    SoundFailed = "sound-failed" { asset: String, reason: String }
    expected "to be able to play `{asset}`"
    hint "export it again as WAV, Ogg Vorbis, MP3 or FLAC, with one or two channels";

    /// A sound or a bus names a bus that does not exist. It is heard through `master` instead.
    UnknownBus = "unknown-bus" { bus: String, user: String, buses: Vec<String> }
    expected "a bus called `{bus}`, for `{user}`"
    hint "use one of the names in `buses`, or add an entity with a `SoundBus` of that name";
}
