use std::{
    io::Write,
    path::{Path, PathBuf},
};

use oriel_core::{Code, Guid, Handle, json};
use oriel_ui::{Text, UiTheme};

use crate::{Rig, add_font};

fn corpus() -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../../shared/corpus");
    if !path.exists() {
        assert!(std::env::var("CI").as_deref() != Ok("true"), "the corpus is not at {}", path.display());
        // The harness would hide what `eprintln!` says.
        writeln!(std::io::stderr(), "skipped: the corpus is not at {}", path.display()).expect("it is open");
    }
    path.canonicalize().ok()
}

fn width(text: &str, style: Text) -> f32 {
    let mut rig = Rig::new(json!({ "words": {} }));
    rig.world.insert(rig.find("words"), style.with_value(text).with_size(100.0)).unwrap();
    rig.rect("words")[2]
}

#[test]
fn text_is_kerned_and_takes_its_weight_from_a_variable_font() {
    let plain = |text: &str| width(text, Text::default());
    assert!(plain("AV") < plain("A") + plain("V") - 4.0);
    assert_eq!(plain("e\u{301}"), plain("é"));
    assert!(width("Heavy", Text::default().with_weight(900)) > plain("Heavy") + 10.0);
}

#[test]
fn text_wraps_at_spaces_and_cuts_only_a_word_that_fits_no_line() {
    let mut rig = Rig::new(json!({
        "two": { "Ui": { "width": 130 }, "Text": { "value": "one two three four", "size": 24 } },
        "cut": { "Ui": { "width": 60 }, "Text": { "value": "mmmmmm" } },
        "kept": { "Ui": { "width": 60 }, "Text": { "value": "one two three", "wrap": false } },
        "written": { "Text": { "value": "a\r\n\nb" } },
        "long": { "Text": { "value": "word ".repeat(100) } },
    }));
    let lines = ["two", "cut", "kept", "written"].map(|name| rig.item(name)["lines"].clone());
    assert_eq!((lines, rig.rect("two")[3]), ([2, 3, 1, 3].map(|lines| json!(lines)), 60.0));
    assert_eq!((&rig.item("kept")["overflows"], &rig.item("cut")["overflows"]), (&json!(true), &json!(null)));
    let (long, on_a_line) = (rig.item("long"), 1232.0 / (width("word ", Text::default()) * 0.24));
    assert!(
        long["lines"] == 100_u32.div_ceil(on_a_line as u32)
            && long["clippedBy"].is_null()
            && long["overflows"].is_null(),
        "{long}"
    );
}

#[test]
fn a_character_that_no_font_has_and_a_font_that_is_missing_are_reported_once() {
    let mut rig = Rig::new(json!({ "sign": { "Text": { "value": "日本" } }, "lost": { "Text": { "value": "a" } } }));
    rig.set("sign", "Text", "value", json!("本"));
    let lost = rig.find("lost");
    rig.world.get_mut::<Text>(lost).unwrap().font = Handle::new(Guid::NONE.derive("gone"));
    rig.tick([]);
    assert_eq!(rig.errors(), [(Code::GlyphMissing, json!("sign")), (Code::InvalidComponent, json!("lost"))]);
    assert!(rig.rect("lost")[2] > 5.0, "the built-in font stands in");
}

#[test]
fn each_character_comes_from_the_first_font_that_has_it() {
    let Some(folder) = corpus() else { return };
    let mut rig = Rig::new(json!({
        "mono": { "Text": { "value": "iW", "size": 100 } },
        "mixed": { "Text": { "value": "iW✓", "size": 100 } },
        "tick": { "Text": { "value": "✓", "size": 100 } },
        "serif": { "Text": { "value": "fi", "size": 100 } },
    }));
    let tick = rig.rect("tick")[2];
    let [mono, serif] = ["FiraMono-Medium.ttf", "EBGaramond12-Regular.otf"]
        .map(|name| add_font(&mut rig.world, name, &std::fs::read(folder.join("fonts").join(name)).unwrap()));
    rig.world.spawn(UiTheme::default().with_fonts(vec![mono])).unwrap();
    rig.world.insert(rig.find("serif"), Text::new("fi").with_size(100.0).with_font(serif)).unwrap();
    rig.tick([]);
    rig.tick([]);
    // Every letter of Fira Mono is 0.6 em wide.
    assert_eq!((rig.rect("mono")[2], rig.rect("mixed")[2]), (120.0, 120.0 + tick));
    assert!(rig.rect("serif")[2] < 60.0);
    assert_eq!(rig.errors(), []);
}
