//! The errors of video.

super::section! {
    /// The host has nothing to decode a video with. Its texture stays as it is, and the game goes on.
    NoVideoDecoder = "no-video-decoder" { asset: String, reason: String }
    expected "a decoder for `{asset}`"
    hint "natively, install `ffmpeg`, or name it in `ORIEL_FFMPEG`; for browsers, export the video as VP9 or H.264";

    /// The decoder gave up on a video. Its texture keeps the last picture, and the game goes on.
    VideoFailed = "video-failed" { asset: String, reason: String }
    expected "to be able to decode `{asset}`"
    hint "export it again as VP9 in WebM or H.264 in MP4, with 8-bit 4:2:0 colour";
}
