//! A video's sound, from ffmpeg.

use std::{io::Write, sync::Arc};

use oriel_core::{Result, codes};

use super::{Ffmpeg, Output};

/// Frames in a piece.
const PIECE: usize = 2048;
/// One channel goes whole to both sides, as in a browser. Left to itself, ffmpeg would take 3 dB off it.
const STEREO: &str = "pan=stereo|FL<FL+0.7*FC+0.7*BL+0.7*SL|FR<FR+0.7*FC+0.7*BR+0.7*SR";

/// The sound of an MP4 or WebM file, as it is decoded.
pub struct Soundtrack {
    running: Ffmpeg,
    name: String,
}

impl Soundtrack {
    /// Frames a second.
    pub const RATE: u32 = 48_000;

    /// One that starts `from` seconds in. None if the file is of another kind.
    pub fn new(file: &Arc<[u8]>, name: &str, from: f64) -> Option<Result<Self>> {
        let format = match file[..] {
            [0x1a, 0x45, 0xdf, 0xa3, ..] => "matroska",
            [0, _, _, _, b'f', b't', b'y', b'p', ..] => "mov",
            _ => return None,
        };
        let (rate, seek) = (Self::RATE, if from > 0.0 { format!("-ss {from:.6}") } else { String::new() });
        // Through its cache, ffmpeg can seek in a pipe.
        let arguments =
            format!("-read_ahead_limit -1 -f {format} {seek} -i cache:pipe:0 -af {STEREO} -ar {rate} -f f32le");
        let file = file.clone();
        let running = Ffmpeg::start(name, &arguments, PIECE * 8, move |mut pipe| pipe.write_all(&file));
        Some(running.map(|running| Self { running, name: name.into() }))
    }

    /// Waits for more frames, each with its left and right. None at the end.
    pub fn read(&mut self) -> Result<Option<Vec<[f32; 2]>>> {
        match self.running.next(true) {
            Output::Piece(bytes) => {
                let frames = bytes.as_chunks::<4>().0.as_chunks::<2>().0;
                Ok(Some(frames.iter().map(|frame| frame.map(f32::from_le_bytes)).collect()))
            }
            Output::Pending | Output::Ended => Ok(None),
            Output::Failed(reason) => Err(codes::VideoFailed { asset: self.name.clone(), reason }.into()),
        }
    }
}
