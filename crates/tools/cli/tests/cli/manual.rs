//! `oriel docs`.

use serde_json::{Value, json};

use crate::support::{folder, oriel};

fn docs(words: &str) -> Vec<Value> {
    let line: Vec<_> = ["docs"].into_iter().chain(words.split_whitespace()).collect();
    oriel(folder().path(), &line).value()["items"].as_array().unwrap().clone()
}

#[test]
fn a_name_gives_its_entry_whole() {
    let cases = [
        ("camera", "component", "fovDegrees"),
        ("Ui", "component", "anchor"),
        ("ui", "page", "ui#fonts"),
        ("Contact", "event", "started"),
        ("module-not-esm", "error", "lodash-es"),
        ("oriel test", "command", "--determinism"),
        ("playtests", "page", "playtests#pictures"),
        ("playtests#pictures", "section", "expectPicture"),
    ];
    for (name, kind, part) in cases {
        let best = &docs(name)[0];
        assert!(best["kind"] == kind && best["text"].as_str().unwrap().contains(part), "{name}: {best}");
    }
}

#[test]
fn plain_words_find_their_subject_among_the_first_three() {
    let cases = [
        ("how do I import npm packages?", "typescript#imports"),
        ("comparing pictures in tests", "playtests#pictures"),
        ("how to move with the keyboard", "games#a-first-game"),
        ("letterbox", "cameras#several-cameras"),
        ("save a high score", "saving#storage"),
        ("fromEuler", "scripts#math"),
        ("point light range", "PointLight"),
    ];
    for (words, wanted) in cases {
        let found = docs(words);
        assert!(found.iter().take(3).any(|item| item["name"] == wanted), "{words}: {}", json!(found));
    }
    assert!(docs("xyzzy").is_empty());
    assert!(docs("").iter().any(|page| page["name"] == "games"));
}
