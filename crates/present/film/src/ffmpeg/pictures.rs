//! A video's pictures, from ffmpeg.

use std::sync::Arc;

use oriel_assets::Video;
use oriel_core::{Result, codes};

use super::{Ffmpeg, Output, stream::Stream};

/// A decoded picture of the video's size: opaque sRGB, four bytes to a pixel, top row first.
pub struct Picture(pub Vec<u8>);

pub(crate) struct Decoder {
    video: Arc<Video>,
    name: String,
    running: Option<Ffmpeg>,
}

impl Decoder {
    pub fn new(video: &Arc<Video>, name: &str) -> Self {
        Self { video: video.clone(), name: name.into(), running: None }
    }

    pub fn is_lost(&self) -> bool {
        self.running.is_none()
    }

    /// Decodes from a key packet on, and leaves out the first pictures.
    pub fn start(&mut self, key: usize, skipped: u32) -> Result<()> {
        self.running = None;
        let (video, stream) = (self.video.clone(), Stream::of(&self.video));
        let (format, width, height) = (stream.format(), video.width, video.height);
        // Pictures are given even times, so that none is dropped or repeated. The options that say so differ by version.
        let arguments = format!(
            "-xerror -reinit_filter 0 -fpsprobesize 0 -f {format} -i pipe:0 \
             -vf trim=start_frame={skipped},settb=1/25,setpts=N,fps=25,scale={width}:{height} -pix_fmt rgba -f rawvideo"
        );
        let feed = move |pipe| stream.write(&video, key, pipe);
        self.running = Some(Ffmpeg::start(&self.name, &arguments, self.length(), feed)?);
        Ok(())
    }

    pub async fn next(&mut self, wait: bool) -> Result<Option<Picture>> {
        let reason = match self.running.as_mut().map_or(Output::Pending, |running| running.next(wait)) {
            Output::Piece(rgba) if rgba.len() == self.length() => return Ok(Some(Picture(rgba))),
            Output::Pending => return Ok(None),
            Output::Piece(_) | Output::Ended => "ffmpeg ended early".into(),
            Output::Failed(reason) => reason,
        };
        Err(codes::VideoFailed { asset: self.name.clone(), reason }.into())
    }

    fn length(&self) -> usize {
        self.video.width as usize * self.video.height as usize * 4
    }
}
