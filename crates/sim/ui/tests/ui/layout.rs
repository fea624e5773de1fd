use oriel_core::{
    Code, Guid, Handle, json,
    math::{Vec3, uvec2},
};
use oriel_ecs::{ChildOf, Disabled};
use oriel_scene::{Transform, Visibility};
use oriel_ui::{Flow, Image, Slider, Text, Ui, UiFollow, inspect};

use crate::Rig;

#[test]
fn a_row_shares_its_room_by_padding_gap_size_share_and_grow() {
    let mut rig = Rig::new(json!({
        "bar": { "Ui": { "anchor": "bottomRight", "width": 420, "height": 60, "direction": "row", "gap": 5, "padding": [10, 10] } },
        "fixed": { "parent": "bar", "Ui": { "width": 50, "height": 20 } },
        "quarter": { "parent": "bar", "Ui": { "share": [0.25, 1] } },
        "rest": { "parent": "bar", "Ui": { "grow": 1, "height": 10, "offset": [0, 3] } },
        "badge": { "parent": "bar", "Ui": { "anchor": "top", "width": 20, "height": 8 } },
    }));
    assert_eq!(rig.rect("bar"), [836.0, 636.0, 420.0, 60.0]);
    assert_eq!(rig.rect("fixed"), [846.0, 656.0, 50.0, 20.0]);
    assert_eq!(rig.rect("quarter"), [901.0, 646.0, 100.0, 40.0]);
    assert_eq!(rig.rect("rest"), [1006.0, 664.0, 240.0, 10.0]);
    assert_eq!(rig.rect("badge"), [1036.0, 636.0, 20.0, 8.0]);
}

#[test]
fn the_ui_scales_with_the_picture_and_looking_at_another_size_changes_no_state() {
    let mut rig = Rig::new(json!({ "box": { "Ui": { "anchor": "center", "width": 200, "height": 100 } } }));
    let hash = rig.world.hash();
    let small = inspect::tree(&mut rig.world, uvec2(360, 800), (None, 0), |items| items.next()).unwrap();
    assert_eq!(small.unwrap().1["box"], json!([130, 375, 100, 50]));
    assert_eq!((rig.world.hash(), rig.rect("box")), (hash, [540.0, 310.0, 200.0, 100.0]));

    rig.pixels = [2560, 1440];
    rig.tick([]);
    assert_eq!(rig.rect("box"), [1080.0, 620.0, 400.0, 200.0]);
    rig.spawn(json!({ "theme": { "UiTheme": { "size": 0 } } }));
    assert_eq!(rig.rect("box"), [1180.0, 670.0, 200.0, 100.0]);
}

#[test]
fn what_is_hidden_disabled_moved_or_despawned_takes_no_room() {
    let row = json!({ "parent": "list", "Ui": { "width": 10, "height": 10 } });
    let mut rig = Rig::new(json!({
        "holder": {}, "list": { "parent": "holder", "Ui": { "gap": 0 } }, "a": row, "b": row, "c": row, "d": row, "e": row,
    }));
    let [holder, a, b, c, d] = ["holder", "a", "b", "c", "d"].map(|name| rig.find(name));
    assert_eq!(rig.rect("e")[1], 64.0);
    rig.world.insert(a, Visibility::HIDDEN).unwrap();
    assert_eq!(rig.rect("e")[1], 54.0);
    rig.world.insert(b, Disabled).unwrap();
    assert_eq!(rig.rect("e")[1], 44.0);
    rig.world.remove::<ChildOf>(c).unwrap();
    assert_eq!((rig.rect("e")[1], rig.rect("c")[1]), (34.0, 24.0));
    rig.world.despawn(d).unwrap();
    assert_eq!(rig.rect("e")[1], 24.0);

    rig.world.insert(holder, Visibility::HIDDEN).unwrap();
    assert_eq!(rig.items().len(), 1);
    rig.world.remove::<Visibility>(holder).unwrap();
    rig.world.remove::<Disabled>(b).unwrap();
    assert_eq!(rig.rect("e")[1], 34.0);
}

#[test]
fn the_tree_tells_of_clipping_overflow_and_overlap() {
    let mut rig = Rig::new(json!({
        "window": { "Ui": { "width": 100, "height": 100, "clip": true, "padding": [0, 0] }, "Panel": {} },
        "tall": { "parent": "window", "Ui": { "height": 150 }, "Panel": {} },
        "stray": { "Ui": { "offset": [-30, 0], "order": 1 }, "Text": { "value": "Over it" } },
        "apart": { "Ui": { "anchor": "right" }, "Text": { "value": "Alone" } },
    }));
    let (tall, stray) = (rig.item("tall"), rig.item("stray"));
    assert_eq!((&tall["clippedBy"], &tall["visible"]), (&json!("window"), &json!([24, 24, 100, 100])));
    assert_eq!((&tall["overlaps"], &rig.item("window")["overflows"]), (&json!(null), &json!(true)));
    assert_eq!((&stray["clippedBy"], &stray["overlaps"]), (&json!("screen"), &json!(["window", "window/tall"])));
    assert_eq!(
        rig.item("apart").as_object().unwrap().keys().collect::<Vec<_>>(),
        ["name", "kind", "box", "text", "lines"]
    );
}

#[test]
fn a_label_follows_its_target_and_hides_behind_the_camera() {
    let mut rig = Rig::new(json!({
        "camera": { "Camera": { "fovDegrees": 90 } },
        "enemy": { "Transform": { "position": [2, 0, -4] } },
        "label": { "parent": "enemy", "UiFollow": { "offset": [0, 1, 0] }, "Ui": { "width": 40, "height": 10 } },
    }));
    // A metre at that distance is a quarter of the 360 pixels above the middle.
    assert_eq!(rig.rect("label"), [640.0 + 180.0 - 20.0, 360.0 - 90.0 - 10.0, 40.0, 10.0]);
    let enemy = rig.find("enemy");
    rig.world.get_mut::<Transform>(enemy).unwrap().position = Vec3::Z * 4.0;
    rig.tick([]);
    assert!(rig.item("label").is_null());
}

#[test]
fn on_a_split_screen_a_label_stays_in_the_view_of_its_camera() {
    let half = |left: f32| json!({ "Camera": { "fovDegrees": 90 }, "Viewport": { "left": left, "width": 0.5 } });
    let mut rig = Rig::new(json!({
        "left": half(0.0),
        "right": half(0.5),
        "label": { "Transform": { "position": [2, 0, -4] }, "UiFollow": {}, "Ui": { "width": 40, "height": 10 } },
    }));
    let [label, left, right] = ["label", "left", "right"].map(|name| rig.find(name));
    for (camera, middle) in [(right, 960.0), (left, 320.0)] {
        rig.world.get_mut::<UiFollow>(label).unwrap().camera = Some(camera);
        assert_eq!(rig.middle("label").x, middle + 180.0);
    }
    rig.set("label", "Transform", "position", json!([5, 0, -4]));
    assert!(rig.item("label").is_null());
}

#[test]
fn a_missing_texture_and_a_text_that_is_too_long_are_named() {
    let mut rig = Rig::new(json!({ "icon": {}, "book": { "Text": { "value": "a".repeat(65_537) } } }));
    rig.world.insert(rig.find("icon"), Image::new(Handle::new(Guid::NONE.derive("gone")))).unwrap();
    rig.tick([]);
    assert_eq!(rig.errors(), ["book", "icon"].map(|name| (Code::InvalidComponent, json!(name))));
}

#[test]
fn a_bad_element_is_named_once_and_left_out_until_it_is_mended() {
    let mut rig = Rig::new(json!({
        "menu": { "Ui": {} },
        "wide": { "parent": "menu", "Ui": {} },
        "tiny": { "parent": "menu", "Text": { "value": "x" } },
        "range": { "parent": "menu", "Slider": {} },
        "good": { "parent": "menu", "Text": { "value": "Still here" } },
    }));
    let [wide, tiny, range] = ["wide", "tiny", "range"].map(|name| rig.find(name));
    for _ in 0..3 {
        rig.world.get_mut::<Ui>(wide).unwrap().width = f32::NAN;
        rig.world.get_mut::<Text>(tiny).unwrap().size = 0.0;
        rig.world.get_mut::<Slider>(range).unwrap().max = 0.0;
        rig.tick([]);
    }
    assert_eq!(
        rig.errors(),
        ["menu/wide", "menu/tiny", "menu/range"].map(|name| (Code::InvalidComponent, json!(name)))
    );
    assert_eq!((rig.items().len(), rig.rect("good")[1]), (2, 24.0));
    rig.set("tiny", "Text", "size", json!(20));
    assert_eq!(rig.rect("tiny")[3], 25.0);
}

#[test]
fn elements_that_nest_too_deep_are_refused() {
    let mut rig = Rig::new(json!({ "top": { "Ui": {} } }));
    (0..2000).fold(rig.find("top"), |parent, depth| {
        let ui = Ui::default().with_direction([Flow::Row, Flow::Column][depth % 2]);
        rig.world.spawn((ui, Text::new("a b"), ChildOf(parent))).unwrap()
    });
    rig.tick([]);
    assert_eq!((rig.errors().len(), rig.items().len()), (1, 33));
}
