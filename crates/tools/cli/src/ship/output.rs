//! Writes a build as a zip or a folder, and reads one back.
//!
//! Invariant: the only files that are replaced or removed are those of an earlier build.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Read, Write},
    path::{Component, Path, PathBuf},
};

use oriel_core::{Error, Result, codes};
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{Bundle, Report};
use crate::files::{self, Tree};

/// The most that a zip may unpack to.
const MOST_BYTES: u64 = 4 << 30;

/// A place that a build may be written to.
pub struct Output {
    pub path: PathBuf,
    /// The files of the build that is in the folder now.
    earlier: Vec<String>,
}

impl Output {
    /// A zip if the path ends in `.zip`, and otherwise a folder.
    pub fn claim(path: PathBuf) -> Result<Self> {
        let (is_empty, report) = if is_zip(&path) {
            let report = || entry(&mut ZipArchive::new(File::open(&path)?)?, Report::FILE, MOST_BYTES);
            (path.is_file() && path.metadata().is_ok_and(|facts| facts.len() == 0), report())
        } else {
            (path.read_dir().is_ok_and(|mut all| all.next().is_none()), fs::read(path.join(Report::FILE)))
        };
        match report.ok().and_then(|bytes| Report::decode(&bytes).ok()) {
            Some(report) => Ok(Self { path, earlier: report.paths().collect() }),
            None if is_empty || !path.exists() => Ok(Self { path, earlier: Vec::new() }),
            None => Err(codes::OutputExists { path: path.display().to_string() }.into()),
        }
    }

    pub fn write(&self, Bundle { files, report }: &Bundle) -> Result<()> {
        let program = (!report.web).then_some(report.entry.as_str());
        if is_zip(&self.path) {
            self.write_zip(files, program).map_err(|error| files::failure(&self.path, &error))
        } else {
            self.write_folder(files, program)
        }
    }

    fn write_zip(&self, files: &Tree, program: Option<&str>) -> io::Result<()> {
        let above = self.path.parent().unwrap_or(&self.path);
        fs::create_dir_all(above)?;
        // Unlike a temporary file, one in a temporary folder has the usual permissions.
        let folder = tempfile::TempDir::with_prefix_in(".", above)?;
        let draft = folder.path().join("draft");
        let mut zip = ZipWriter::new(BufWriter::new(File::create(&draft)?));
        for (path, bytes) in files {
            let method = if path.ends_with(".br") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
            let options =
                SimpleFileOptions::default().compression_method(method).last_modified_time(DateTime::default());
            zip.start_file(path, options.unix_permissions(if program == Some(path) { 0o755 } else { 0o644 }))?;
            zip.write_all(bytes)?;
        }
        zip.finish()?.flush()?;
        fs::rename(draft, &self.path)
    }

    fn write_folder(&self, files: &Tree, program: Option<&str>) -> Result<()> {
        let is_foreign = |path: &&String| !self.earlier.contains(path) && self.path.join(path).exists();
        if let Some(path) = files.keys().find(is_foreign) {
            return Err(codes::OutputExists { path: self.path.join(path).display().to_string() }.into());
        }
        let is_inside = |path: &&Path| path.components().all(|part| matches!(part, Component::Normal(_)));
        for path in self.earlier.iter().map(Path::new).filter(is_inside) {
            // Removing first also lets a program that is running be replaced. A folder goes only if it is empty.
            let _ = fs::remove_file(self.path.join(path));
            let above = path.ancestors().skip(1).filter(|folder| !folder.as_os_str().is_empty());
            above.for_each(|folder| drop(fs::remove_dir(self.path.join(folder))));
        }
        // The report first, so that what an interrupted build leaves is still known as a build's.
        files::write(&self.path.join(Report::FILE), &files[Report::FILE])?;
        files.iter().try_for_each(|(path, bytes)| files::write(&self.path.join(path), bytes))?;
        program.map_or(Ok(()), |name| make_runnable(&self.path.join(name)))
    }
}

fn make_runnable(program: &Path) -> Result<()> {
    #[cfg(unix)]
    let done = fs::set_permissions(program, std::os::unix::fs::PermissionsExt::from_mode(0o755));
    // Elsewhere its name says so.
    #[cfg(not(unix))]
    let done = Ok(());
    done.map_err(|error| files::failure(program, &error))
}

fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// The files of a zip or a folder.
pub fn read(path: &Path) -> Result<Tree> {
    if path.is_dir() {
        return files::read_tree(path);
    }
    let malformed = |error: io::Error| {
        Error::from(codes::FileMalformed { format: "zip".into(), reason: error.to_string() }).in_file(path.display())
    };
    let file = File::open(path).map_err(|error| files::failure(path, &error))?;
    let mut zip = ZipArchive::new(file).map_err(|error| malformed(error.into()))?;
    let mut sizes = Vec::new();
    for index in 0..zip.len() {
        let file = zip.by_index_raw(index).map_err(|error| malformed(error.into()))?;
        sizes.extend(file.is_file().then(|| (file.name().to_owned(), file.size())));
    }
    let found = sizes.iter().fold(0u64, |sum, (_, size)| sum.saturating_add(*size));
    if found > MOST_BYTES {
        let what = "bytes in an unpacked zip".into();
        return Err(Error::from(codes::LimitExceeded { what, found, limit: MOST_BYTES }).in_file(path.display()));
    }
    sizes
        .into_iter()
        .map(|(name, size)| entry(&mut zip, &name, size).map(|bytes| (name, bytes)))
        .collect::<io::Result<_>>()
        .map_err(malformed)
}

fn entry(zip: &mut ZipArchive<File>, name: &str, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    // Its checksum is compared only by the read that finds its end.
    zip.by_name(name)?.take(most + 1).read_to_end(&mut bytes).map(|_| bytes)
}
