use oriel_core::{
    Code, Value, json,
    math::{Vec2, vec2},
};
use oriel_input::{InputEvent::*, Key};
use oriel_scene::Visibility;
use oriel_ui::inspect;

use crate::Rig;

fn button(parent: &str) -> Value {
    json!({ "parent": parent, "Button": {}, "Text": { "value": "Press" } })
}

fn menu() -> Rig {
    Rig::new(json!({
        "hud": { "Button": {}, "Text": { "value": "Pause" } },
        "menu": { "Ui": { "anchor": "center", "modal": true }, "Panel": {} },
        "play": button("menu"),
        "off": { "parent": "menu", "Button": {}, "Control": { "enabled": false } },
        "volume": { "parent": "menu", "Slider": { "value": 4, "max": 10, "step": 2 } },
        "row": { "parent": "menu", "Ui": { "direction": "row" } },
        "yes": button("row"),
        "no": button("row"),
    }))
}

fn list() -> Rig {
    let mut rig = Rig::new(json!({ "list": { "Ui": { "height": 200, "modal": true }, "Scroll": {} } }));
    (0..20).for_each(|row| rig.spawn(json!({ format!("row{row}"): button("list") })));
    rig
}

#[test]
fn a_click_goes_to_the_ui_or_to_the_game_and_leaves_the_keys_alone() {
    let mut rig = Rig::new(json!({ "hud": { "Button": {}, "Text": { "value": "Pause" } } }));
    let (on, off) = (rig.middle("hud"), vec2(600.0, 400.0));
    rig.tick([Pointer(on), Press(Key::MouseLeft)]);
    assert!(rig.item("hud")["pressed"] == true && !rig.input().held(Key::MouseLeft) && rig.heard().is_empty());
    rig.tick([Release(Key::MouseLeft), Press(Key::Space)]);
    assert_eq!(rig.heard(), ["Click hud"]);
    assert!(rig.input().pressed(Key::Space) && !rig.input().released(Key::MouseLeft));

    rig.tick([Press(Key::MouseLeft), Pointer(off), Release(Key::MouseLeft)]);
    rig.tick([Press(Key::MouseLeft)]);
    assert!(rig.input().pressed(Key::MouseLeft));
    rig.tick([Pointer(on), Release(Key::MouseLeft), Touch(1, off), Touch(1, on), Lift(1)]);
    assert!(rig.heard().is_empty(), "a click starts and ends on its control");
    rig.tick([Touch(1, off), Touch(2, on), Lift(2)]);
    assert_eq!(rig.heard(), ["Click hud"]);
    assert!(rig.input().held(Key::MouseLeft), "the other finger is the game's");
}

#[test]
fn keys_and_pads_move_the_focus_within_a_modal_and_skip_what_is_disabled() {
    let mut rig = menu();
    assert_eq!(rig.focus(), "menu/play");
    rig.tap(Key::ArrowDown);
    assert!(!rig.input().pressed(Key::ArrowDown));
    rig.tap(Key::PadRight);
    assert_eq!((rig.focus(), rig.item("volume")["value"].clone()), (json!("menu/volume"), json!(6.0)));
    rig.tick([LeftStick(Vec2::NEG_Y), LeftStick(Vec2::ZERO)]);
    rig.tap(Key::ArrowRight);
    rig.tap(Key::PadSouth);
    rig.tap(Key::ArrowDown);
    rig.tick([Press(Key::Enter), Repeat(Key::Enter), Release(Key::Enter)]);
    assert_eq!(rig.heard(), ["Change volume", "Click no", "Click play"]);
    rig.tick([Press(Key::ShiftLeft), Press(Key::Tab), Press(Key::Escape)]);
    assert!(rig.focus() == "menu/row/no" && rig.input().pressed(Key::Escape));
}

#[test]
fn a_pad_that_is_held_repeats_until_it_is_let_go() {
    let mut rig = list();
    rig.tick([Press(Key::PadDown)]);
    (0..20).for_each(|_| rig.tick([]));
    assert_eq!(rig.focus(), "list/row1");
    (0..13).for_each(|_| rig.tick([]));
    rig.tick([Release(Key::PadDown)]);
    (0..20).for_each(|_| rig.tick([]));
    assert_eq!(rig.focus(), "list/row3");
    assert!(
        rig.item("row3")["clippedBy"].is_null() && rig.item("row0")["clippedBy"] == "list",
        "the focus is scrolled to"
    );
}

#[test]
fn a_dialog_takes_the_focus_and_the_pointer_and_gives_them_back() {
    let mut rig = menu();
    rig.click("no").unwrap();
    rig.spawn(json!({ "dialog": { "Ui": { "anchor": "top", "modal": true, "order": 1 } }, "ok": button("dialog") }));
    assert_eq!(rig.focus(), "dialog/ok");
    let refused = rig.click("play").unwrap_err();
    assert_eq!(
        (refused.code.clone(), &refused.detail["reason"]),
        (Code::UiUnreachable, &json!("`dialog` is in the way"))
    );
    rig.world.insert(rig.find("dialog"), Visibility::HIDDEN).unwrap();
    rig.tick([]);
    assert_eq!(rig.focus(), "menu/row/no");
    let reasons = ["ok", "off", "row", "hud"].map(|name| rig.click(name).unwrap_err().detail["reason"].to_string());
    assert!(
        reasons
            .iter()
            .zip(["not shown", "not enabled", "no `Button`", "`menu` is in"])
            .all(|(it, part)| it.contains(part))
    );

    rig.set("volume", "Control", "focused", json!(true));
    assert_eq!((rig.focus(), rig.get("no", "Control", "focused")), (json!("menu/volume"), json!(false)));
}

#[test]
fn tab_borrows_the_focus_from_the_game_and_escape_returns_it() {
    let mut rig = Rig::new(json!({ "hud": { "Button": {} } }));
    rig.tap(Key::Tab);
    rig.tap(Key::Space);
    rig.tap(Key::Escape);
    rig.tap(Key::Space);
    assert!(rig.heard() == ["Click hud"] && rig.input().pressed(Key::Space));
}

#[test]
fn a_slider_follows_the_pointer_in_steps_and_a_restore_in_mid_drag_repeats() {
    let mut rig = menu();
    let volume = rig.find("volume");
    let mut events = inspect::click(&mut rig.world, rig.pixels.into(), volume, Some(0.75)).unwrap();
    events.pop();
    rig.tick(events);
    assert_eq!(rig.get("volume", "Slider", "value"), 8.0);
    let snapshot = rig.world.snapshot().unwrap();
    let finish = |rig: &mut Rig| {
        rig.tick([Pointer(Vec2::ZERO), Release(Key::MouseLeft), Pointer(vec2(1200.0, 0.0))]);
        (rig.get("volume", "Slider", "value"), rig.world.hash())
    };
    let first = finish(&mut rig);
    rig.world.restore(&snapshot).unwrap();
    assert!(first.0 == 0.0 && finish(&mut rig) == first);
}

#[test]
fn the_wheel_a_drag_and_the_bar_scroll_and_a_drag_is_no_click() {
    let mut rig = list();
    let (at, offset) = (rig.middle("row1"), |rig: &Rig| rig.get("list", "Scroll", "offset")[1].as_f64().unwrap());
    rig.tick([Pointer(at), Wheel(vec2(0.0, 2.0))]);
    assert_eq!((offset(&rig), rig.input().wheel()), (120.0, Vec2::ZERO));
    rig.tick([Touch(0, at), Touch(0, at + Vec2::Y * 20.0), Lift(0)]);
    assert!(offset(&rig) == 100.0 && rig.heard().is_empty());

    let (most, [x, y, width, _]) = (rig.item("list")["scroll"]["most"][1].as_f64().unwrap(), rig.rect("list"));
    assert_eq!(most, 20.0 * 54.0 + 19.0 * 12.0 + 12.0 - 200.0);
    rig.set("list", "Scroll", "offset", json!([0, -50]));
    rig.tick([
        Pointer(vec2(x + width - 5.0, y + 15.0)),
        Press(Key::MouseLeft),
        Pointer(vec2(0.0, 700.0)),
        Release(Key::MouseLeft),
    ]);
    assert_eq!(offset(&rig), most);
    rig.click("row5").unwrap();
    assert_eq!(rig.heard(), ["Click row5"], "`ui click` turns the wheel first");
}

#[test]
fn a_text_field_edits_by_graphemes_and_keeps_typing_from_the_game() {
    let mut rig = Rig::new(json!({ "name": { "TextField": { "maxLength": 9 } } }));
    let text = |rig: &Rig| rig.get("name", "Text", "value");
    rig.click("name").unwrap();
    rig.tick([Press(Key::KeyW), Text("one twe\u{301}".into()), Press(Key::Backspace), Text("o three".into())]);
    assert!(text(&rig) == "one two t" && !rig.input().held(Key::KeyW) && rig.input().text().is_empty());
    rig.tick([Press(Key::ControlLeft), Press(Key::ArrowLeft), Press(Key::Backspace), Release(Key::ControlLeft)]);
    assert_eq!(text(&rig), "one t");
    rig.tick([
        Press(Key::Home),
        Press(Key::ShiftLeft),
        Press(Key::ArrowRight),
        Repeat(Key::ArrowRight),
        Release(Key::ShiftLeft),
    ]);
    rig.tick([Compose("k".into()), Press(Key::Delete)]);
    assert_eq!(text(&rig), "one t", "a draft is not typed yet");
    rig.tick([Text("K".into())]);
    assert_eq!(text(&rig), "Ke t");

    let [x, y, ..] = rig.rect("name");
    rig.tick([Pointer(vec2(x + 31.0, y + 20.0)), Press(Key::MouseLeft), Release(Key::MouseLeft), Text("-".into())]);
    rig.heard();
    rig.tap(Key::Enter);
    assert_eq!((text(&rig), rig.heard()), (json!("K-e t"), vec!["Submit name".into()]));
    rig.tick([Pointer(vec2(900.0, 500.0)), Press(Key::MouseLeft), Text("w".into())]);
    assert_eq!((text(&rig), rig.input().text()), (json!("K-e t"), "w"));
}
