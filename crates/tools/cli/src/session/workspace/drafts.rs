//! Scene files with edits, and the history of those.
//!
//! Invariant: a file is written only while it holds the very bytes that its draft began from, or was last saved as.
//! The history holds only steps that lead to the drafts as they are.

use std::{
    collections::BTreeMap,
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use oriel_assets::{Row, written};
use oriel_core::{Error, Guid, Result, codes};

use super::contents::{Contents, parse};
use crate::files;

const MOST_STEPS: usize = 1000;

#[derive(Default)]
pub struct Drafts {
    /// By path under `assets/`.
    pub open: BTreeMap<String, Draft>,
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
    /// Goes up with every change.
    pub serial: u64,
    /// The scenes that each edited one holds.
    nests: BTreeMap<Guid, Vec<Guid>>,
}

pub struct Draft {
    pub row: Row,
    file: PathBuf,
    /// The file as it was read or written, and its text.
    bytes: Vec<u8>,
    saved: String,
    pub text: String,
    /// `text` as an asset, and the serial of that change.
    pub cooked: (u64, Vec<u8>),
    /// Whether the file has changed under edits that are not saved.
    pub conflict: bool,
}

/// One edit: at a byte of a scene's text, `old` became `new`.
pub struct Step {
    pub scene: String,
    /// What it did, for people.
    pub what: String,
    at: usize,
    old: String,
    new: String,
}

impl Draft {
    pub fn is_unsaved(&self) -> bool {
        self.text != self.saved
    }

    fn is_as_read(&self) -> bool {
        fs::read(&self.file).is_ok_and(|bytes| bytes == self.bytes)
    }

    /// Its text, with the encoding and the byte-order mark that the file had.
    fn encoded(&self) -> Vec<u8> {
        let units = || "\u{feff}".encode_utf16().chain(self.text.encode_utf16());
        match self.bytes[..] {
            [0xff, 0xfe, ..] => units().flat_map(u16::to_le_bytes).collect(),
            [0xfe, 0xff, ..] => units().flat_map(u16::to_be_bytes).collect(),
            [0xef, 0xbb, 0xbf, ..] => format!("\u{feff}{}", self.text).into(),
            _ => self.text.clone().into(),
        }
    }

    fn changed_error(&self) -> Error {
        codes::FileChanged { file: format!("assets/{}", self.row.path) }.into()
    }

    /// Replaces the file in one step, after a last look at it.
    fn write(&mut self) -> Result<()> {
        let (file, bytes) = (files::canonical(&self.file)?, self.encoded());
        let prepare = || -> std::io::Result<_> {
            let permissions = fs::metadata(&file)?.permissions();
            if permissions.readonly() {
                return Err(std::io::ErrorKind::PermissionDenied.into());
            }
            let mut beside = tempfile::NamedTempFile::with_prefix_in(".", file.parent().unwrap_or(&file))?;
            beside.write_all(&bytes)?;
            beside.as_file().set_permissions(permissions).map(|()| beside)
        };
        let beside = prepare().map_err(|error| files::failure(&file, &error))?;
        if !self.is_as_read() {
            return Err(self.changed_error());
        }
        beside.persist(&file).map_err(|failed| files::failure(&file, &failed.error))?;
        (self.bytes, self.saved) = (bytes, self.text.clone());
        Ok(())
    }
}

impl Drafts {
    /// The draft of a scene, which starts as its file.
    pub fn of(&mut self, assets: &Path, row: &Row) -> Result<&Draft> {
        if !self.open.contains_key(&row.path) {
            let file = assets.join(&row.path);
            let bytes = fs::read(&file).map_err(|error| files::failure(&file, &error))?;
            let (text, is_damaged) = written::text(&bytes);
            if is_damaged {
                let malformed = codes::FileMalformed { format: "scene".into(), reason: "it is not UTF-8 text".into() };
                return Err(Error::from(malformed).in_file(format!("assets/{}", row.path)));
            }
            let (text, cooked) = (text.into_owned(), Default::default());
            parse(&row.path, &text)?.need("entities")?.members()?;
            let draft = Draft { row: row.clone(), file, bytes, saved: text.clone(), text, cooked, conflict: false };
            self.open.insert(row.path.clone(), draft);
        }
        Ok(&self.open[&row.path])
    }

    pub fn unsaved(&self) -> Vec<String> {
        self.open.iter().filter(|(_, draft)| draft.is_unsaved()).map(|(path, _)| path.clone()).collect()
    }

    /// Marks the drafts whose files have changed, and forgets those of them that had nothing to lose.
    pub fn look_at_disk(&mut self) {
        self.open.values_mut().for_each(|draft| draft.conflict = !draft.is_as_read());
        self.forget(|draft| draft.conflict && !draft.is_unsaved());
    }

    /// Drops some drafts with their history, and gives their paths.
    pub fn forget(&mut self, goes: impl Fn(&Draft) -> bool) -> Vec<String> {
        let gone = Vec::from_iter(self.open.extract_if(.., |_, draft| goes(draft)).map(|(path, _)| path));
        self.nests.retain(|guid, _| self.open.values().any(|draft| draft.row.guid == *guid));
        self.done.retain(|step| !gone.contains(&step.scene));
        self.undone.retain(|step| !gone.contains(&step.scene));
        self.serial += gone.len() as u64;
        gone
    }

    /// Gives a draft another text, if that is a valid scene.
    fn rewrite(&mut self, contents: &Contents, scene: &str, text: String) -> Result<()> {
        let draft = self.open.get_mut(scene).expect("a step's draft is open");
        let (cooked, held) = contents.cook(&draft.row, &text, &self.nests)?;
        self.nests.insert(draft.row.guid, held);
        self.serial += 1;
        (draft.text, draft.cooked) = (text, (self.serial, cooked));
        Ok(())
    }

    /// Like [`Self::rewrite`], as a step that can be undone. Says whether the text differed.
    pub fn edit(&mut self, contents: &Contents, scene: &str, what: String, text: String) -> Result<bool> {
        let before = &self.open[scene].text;
        if *before == text {
            return Ok(false);
        }
        let at = text.floor_char_boundary(before.bytes().zip(text.bytes()).take_while(|(a, b)| a == b).count());
        let (old, new) = (&before[at..], &text[at..]);
        let tail: usize =
            old.chars().rev().zip(new.chars().rev()).take_while(|(a, b)| a == b).map(|it| it.0.len_utf8()).sum();
        let (old, new) = (old[..old.len() - tail].into(), new[..new.len() - tail].into());
        self.rewrite(contents, scene, text)?;
        self.done.push(Step { scene: scene.into(), what, at, old, new });
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        self.undone.clear();
        Ok(true)
    }

    /// Takes back the last step, or the last undoing of one. Gives its scene, and what it was.
    pub fn retrace(&mut self, contents: &Contents, is_undo: bool) -> Result<(String, String)> {
        let (last, verb) = if is_undo { (self.done.last(), "undo") } else { (self.undone.last(), "redo") };
        let Step { scene, what, at, old, new } = last.ok_or(codes::NothingToUndo { verb: verb.into() })?;
        let (scene, what, mut text) = (scene.clone(), what.clone(), self.open[scene].text.clone());
        let (there, wanted) = if is_undo { (new, old) } else { (old, new) };
        text.replace_range(*at..at + there.len(), wanted);
        self.rewrite(contents, &scene, text)?;
        let (from, to) = if is_undo { (&mut self.done, &mut self.undone) } else { (&mut self.undone, &mut self.done) };
        to.extend(from.pop());
        Ok((scene, what))
    }

    /// Writes every draft that has edits, or none if any of their files has changed.
    pub fn save(&mut self) -> Result<Vec<String>> {
        if let Some(draft) = self.open.values().find(|draft| draft.conflict) {
            return Err(draft.changed_error());
        }
        let unsaved = self.unsaved();
        self.serial += 1;
        self.open.values_mut().filter(|draft| draft.is_unsaved()).try_for_each(Draft::write).map(|()| unsaved)
    }
}
