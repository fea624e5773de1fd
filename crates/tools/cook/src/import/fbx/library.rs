//! The file names in OBJ files and their material libraries, which may hold spaces.

use std::borrow::Cow;

use crate::files;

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

/// A line of a library, with its ending. After an option ufbx takes only the last word as the name, so there its
/// spaces are percent-encoded.
pub fn for_ufbx(line: &str) -> String {
    let after_option = line.split_whitespace().nth(1).is_some_and(|word| word.starts_with('-'));
    match map_name(line).filter(|name| after_option && name.contains(' ')) {
        Some(name) => line.replace(name, &name.replace('%', "%25").replace(' ', "%20")) + "\n",
        None => format!("{line}\n"),
    }
}
