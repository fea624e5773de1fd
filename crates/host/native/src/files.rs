//! The files that a native host reads and writes.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
};

use oriel_assets::{Reading, Source};
use oriel_core::{Result, codes, file_error};
use oriel_render::Picture;

/// A cooked folder on disk.
pub struct Folder(pub PathBuf);

impl Source for Folder {
    fn read(&self, file: &str, range: Option<Range<u64>>) -> Reading {
        let path = self.0.join(file);
        Box::pin(async move {
            read(&path, range.unwrap_or(0..u64::MAX)).map_err(|error| file_error(path.display(), &error))
        })
    }
}

fn read(path: &Path, range: Range<u64>) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(range.start))?;
    let mut bytes = Vec::new();
    file.take(range.end - range.start).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Writes a picture as a PNG, making its folder if need be.
pub fn write_png(path: &Path, picture: &Picture) -> Result<()> {
    if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("png")) {
        return Err(codes::Usage { reason: format!("pictures are PNG files, but `{}` is not", path.display()) }.into());
    }
    let write = || -> io::Result<()> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, picture.width, picture.height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.write_header()?.write_image_data(&picture.rgba)?;
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, bytes)
    };
    write().map_err(|error| codes::FileAccess { file: path.display().to_string(), reason: error.to_string() }.into())
}
