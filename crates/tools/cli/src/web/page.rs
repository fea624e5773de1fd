//! A project's own side of its site: the `page/` folder.
//!
//! Invariant: no TypeScript source is among its files, only the JavaScript that is made from each.

use std::{collections::BTreeSet, fs, path::PathBuf};

use oriel_core::{Error, Result, codes};
use oriel_link::{Linker, PAGE_FOLDER, PageModule};
use walkdir::{DirEntry, WalkDir};

use crate::{
    Project,
    files::{self, Tree},
};

#[derive(Default)]
pub struct Page {
    pub files: Tree,
    /// The modules that were linked, from the project's folder.
    pub sources: BTreeSet<String>,
}

impl Page {
    pub fn of(project: &Project) -> Result<Self> {
        let (folder, mut page, mut modules) = (project.root.join(PAGE_FOLDER), Self::default(), Vec::new());
        if !folder.exists() {
            return Ok(page);
        }
        for entry in WalkDir::new(&folder).follow_links(true).into_iter().filter_entry(is_for_players) {
            let entry = entry
                .map_err(|error| files::failure(&error.path().map_or(folder.clone(), PathBuf::from), &error.into()))?;
            let (path, address) = (entry.path(), files::name_under(&folder, entry.path()));
            match entry.file_type().is_file() {
                true if address.ends_with(".ts") => modules.push(path.to_owned()),
                true => page.add(address, fs::read(path).map_err(|error| files::failure(path, &error))?)?,
                false => {}
            }
        }
        for PageModule { source, address, text } in Linker::new(&project.root).page(&modules)? {
            page.add(address, text.into())?;
            page.sources.insert(source);
        }
        Ok(page)
    }

    /// Adds a file, unless the project has its own at that address.
    pub fn add(&mut self, address: String, bytes: Vec<u8>) -> Result<()> {
        match self.files.insert(address.clone(), bytes) {
            Some(_) => Err(clash(&address)),
            None => Ok(()),
        }
    }
}

pub fn clash(address: &str) -> Error {
    codes::PageFileClash { file: format!("{PAGE_FOLDER}/{address}"), address: address.into() }.into()
}

/// What is hidden, or is only for editors and npm, is not.
fn is_for_players(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let tools = ["node_modules", "package.json", "package-lock.json", "tsconfig.json"];
    !name.starts_with('.') && !name.ends_with(".d.ts") && !tools.contains(&&*name)
}
