//! The file names in OBJ files and their material libraries, which may hold spaces.

use std::borrow::Cow;

use oriel_core::Result;

use crate::{
    files,
    import::Import,
    references::{file_name, is_absolute},
};

/// A file's text, with line feeds if an old Mac saved it with carriage returns.
pub fn lines(bytes: &[u8]) -> Cow<'_, str> {
    let text = files::text(bytes).0;
    if text.contains('\n') { text } else { text.replace('\r', "\n").into() }
}

/// The material libraries that an OBJ file names.
pub fn library_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter_map(|line| line.trim().strip_prefix("mtllib")).map(str::trim).flat_map(|names| {
        // One name with spaces is commoner than several names, unless each of them ends as a library does.
        let several = names.split_whitespace().all(|name| name.to_lowercase().ends_with(".mtl"));
        if several { names.split_whitespace().collect() } else { vec![names.trim_matches('"')] }
    })
}

/// The file that a line of a material library names, after any options.
pub fn map_name(line: &str) -> Option<&str> {
    let (keyword, mut rest) = line.trim().split_once(char::is_whitespace)?;
    let keyword = keyword.to_lowercase();
    if !keyword.starts_with("map_") && !["bump", "decal", "disp", "norm", "refl"].contains(&keyword.as_str()) {
        return None;
    }
    let mut last = "";
    while let Some((word, after)) = rest.trim_start().split_once(char::is_whitespace) {
        let value =
            word.parse::<f32>().is_ok() || ["on", "off"].contains(&word) || ["-imfchan", "-type"].contains(&last);
        if !(word.starts_with('-') || value && !last.is_empty()) {
            break;
        }
        (last, rest) = (word, after);
    }
    Some(rest.trim_start().trim_matches('"'))
}

/// The libraries that an OBJ file names, as one text whose paths start from the model.
pub fn read_all(import: &mut Import, model: &str) -> Result<String> {
    let mut all = String::new();
    for name in library_names(model) {
        let Some(library) = import.read_optional(&[name, file_name(name)], None)? else { continue };
        let folder = name.strip_suffix(file_name(name)).filter(|_| !is_absolute(name) && import.finds(name));
        for line in lines(&library).lines() {
            all += &for_ufbx(import, line, folder.unwrap_or_default());
            all.push('\n');
        }
    }
    Ok(all)
}

/// A line of a library in `folder`. A path starts from there, unless its file is not found so: some exporters start
/// from the model.
fn for_ufbx(import: &mut Import, line: &str, folder: &str) -> String {
    let Some(name) = map_name(line) else { return line.into() };
    let mut path = format!("{folder}{name}");
    if is_absolute(name) || !folder.is_empty() && !import.finds(&path) {
        path = name.into();
    }
    // After an option, ufbx takes only the last word as the name.
    if path.contains(' ') && line.split_whitespace().nth(1).is_some_and(|word| word.starts_with('-')) {
        path = path.replace('%', "%25").replace(' ', "%20");
    }
    line.rsplit_once(name).map_or(line.into(), |(before, after)| format!("{before}{path}{after}"))
}
