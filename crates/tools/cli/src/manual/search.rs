//! Ranks entries by BM25, with a word in a name counting as several in the text.

use super::Entry;

const NAME_WEIGHT: f64 = 4.0;
/// Words of a question that say nothing of its subject. Some are rare in a manual, and so would count for much.
const FILLER: &str = "a an and can do does for from how i in is it my of on the to what with";

/// Lower-case stems. `fovDegrees` and `fov_degrees` are the same two.
fn stems(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (letter, before) in text.chars().zip(" ".chars().chain(text.chars())) {
        spaced.extend((letter.is_uppercase() && before.is_lowercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let stem = |word: &str| {
        let cut = ["ing", "ed", "es", "s", "e"].iter().find_map(|ending| word.strip_suffix(ending));
        cut.filter(|stem| stem.len() >= 3).unwrap_or(word).to_owned()
    };
    words.map(stem).collect()
}

/// The entries that have any of the words, best first. One that the words name exactly comes before all others.
pub fn search<'a>(entries: &'a [Entry], words: &str) -> Vec<&'a Entry> {
    let all: Vec<_> = entries.iter().map(|entry| (stems(&entry.name), stems(&entry.text))).collect();
    let mean_length = all.iter().map(|(_, text)| text.len()).sum::<usize>() as f64 / all.len() as f64;
    let mut scores = vec![0.0; all.len()];
    let filler = stems(FILLER);
    for wanted in stems(words).iter().filter(|stem| !filler.contains(stem)).take(32) {
        let count = |stems: &[String]| stems.iter().filter(|stem| *stem == wanted).count() as f64;
        let counts: Vec<_> = all.iter().map(|(name, text)| NAME_WEIGHT * count(name) + count(text)).collect();
        let rarity = (1.0 + all.len() as f64 / counts.iter().filter(|&&count| count > 0.0).count().max(1) as f64).ln();
        for ((score, count), (_, text)) in scores.iter_mut().zip(counts).zip(&all) {
            *score += rarity * count / (count + 0.9 + 0.3 * text.len() as f64 / mean_length);
        }
    }
    // `Ui` is a component, and `ui` a page.
    let name = words.trim_end_matches(".md").trim_start_matches("oriel.");
    let scored = entries.iter().zip(scores).map(|(entry, score)| match &entry.name {
        exact if exact == name => (entry, f64::INFINITY),
        alike if alike.eq_ignore_ascii_case(name) => (entry, f64::MAX),
        _ => (entry, score),
    });
    let mut found: Vec<_> = scored.filter(|&(_, score)| score > 0.0).collect();
    found.sort_by(|a, b| b.1.total_cmp(&a.1));
    found.into_iter().map(|(entry, _)| entry).collect()
}

/// The line of a text that has most of the words, cut short.
pub fn excerpt(text: &str, words: &str) -> String {
    let wanted = stems(words);
    let hits = |line: &&str| {
        let stems = stems(line);
        wanted.iter().filter(|stem| stems.contains(stem)).count()
    };
    let lines = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
    lines.rev().max_by_key(hits).unwrap_or_default().trim().chars().take(140).collect()
}
