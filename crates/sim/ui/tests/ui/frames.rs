use oriel_assets::Texture;
use oriel_core::{Code, json, math::vec2};
use oriel_frame::{
    Frame,
    channels::ASSETS,
    ui::{GLYPHS, OVERLAY, QUADS, Quad},
};
use oriel_input::{InputEvent, TouchStick};
use oriel_scene::{Assets, Mirror, Publisher, Shown};
use oriel_ui::{Image, Painter, Text, inspect};

use crate::Rig;

struct Stream(Publisher, Option<Mirror>);

impl Stream {
    fn new() -> Self {
        Self(Publisher::new(|| vec![Box::new(Painter::default())]), None)
    }

    fn next(&mut self, rig: &mut Rig) -> Vec<u8> {
        let shown =
            Shown { world: &mut rig.world, mirror: &mut self.1, drawn: true, gives_camera: false, subject: &[] };
        self.0.publish(Vec::new(), rig.pixels, false, Vec::new(), [shown].into_iter()).unwrap()
    }
}

fn quads(frame: &[u8]) -> Vec<Quad> {
    Frame::parse(frame).unwrap().rows(QUADS).unwrap().into()
}

#[test]
fn work_and_bytes_follow_what_changed() {
    let mut rig = Rig::new(json!({
        "menu": { "Panel": {} },
        "story": { "parent": "menu", "Text": { "value": "A long text that stays. ".repeat(10) } },
        "play": { "parent": "menu", "Button": {}, "Text": { "value": "Play" } },
        "clock": { "Ui": { "anchor": "bottom" }, "Text": { "value": "Time 1", "shadow": false } },
    }));
    let (mut stream, work) =
        (Stream::new(), |rig: &mut Rig| inspect::work(&mut rig.world).map(|it| [it.laid_out, it.shaped]).unwrap());
    let (first, before) = (stream.next(&mut rig), work(&mut rig));
    rig.set("story", "Text", "size", json!(24));
    assert_eq!((Frame::parse(&stream.next(&mut rig)).unwrap().value(OVERLAY).unwrap(), work(&mut rig)), (None, before));

    let at = rig.middle("play");
    rig.tick([InputEvent::Pointer(at)]);
    assert_eq!((quads(&stream.next(&mut rig)).len(), work(&mut rig)), (1, before));
    rig.set("clock", "Text", "value", json!("Time 2"));
    let frame = stream.next(&mut rig);
    assert_eq!((quads(&frame).len() <= 5, work(&mut rig)), (true, [before[0] + 1, before[1] + 1]));
    let glyphs = |frame: &[u8]| Frame::parse(frame).unwrap().rows(GLYPHS).unwrap().len();
    assert!(glyphs(&frame) > 0 && glyphs(&frame) < glyphs(&first) / 4);
    assert_eq!(quads(&Stream::new().next(&mut rig)).len(), quads(&first).len(), "a baseline has it all");
}

#[test]
fn text_that_runs_from_the_right_is_reordered() {
    // An override makes Latin letters run from the right, so no other font is needed.
    let widths = |value: &str| {
        let mut rig = Rig::new(json!({ "words": { "Text": { "value": value, "size": 100, "shadow": false } } }));
        quads(&Stream::new().next(&mut rig)).iter().map(|quad| quad.source[0]).collect::<Vec<_>>()
    };
    assert_eq!(widths("H\u{202e}iMo\u{202c}l"), widths("HoMil"));
    assert_ne!(widths("HiMol"), widths("HoMil"));
}

#[test]
fn a_nine_slice_keeps_its_corners_and_its_texture_goes_to_the_renderer() {
    let mut rig = Rig::new(
        json!({ "frame": { "Ui": { "width": 200, "height": 100 }, "Image": { "slice": [4, 4, 8, 8] } }, "icon": { "Ui": { "anchor": "right", "height": 50 } } }),
    );
    let texture = Texture::new(32, 16, vec![255; 32 * 16 * 4]);
    let texture = rig.world.resource_mut::<Assets>().unwrap().add("frame", &texture).unwrap();
    let frame = rig.find("frame");
    rig.world.get_mut::<Image>(frame).unwrap().texture = texture;
    rig.world.insert(rig.find("icon"), Image::new(texture)).unwrap();
    assert_eq!(rig.rect("icon"), [1156.0, 335.0, 100.0, 50.0]);

    let bytes = Stream::new().next(&mut rig);
    let (quads, frame) = (quads(&bytes), Frame::parse(&bytes).unwrap());
    assert_eq!((quads[0].rect, quads[0].source), ([24.0, 24.0, 28.0, 28.0], [0.0, 0.0, 0.125, 0.25]));
    assert_eq!((quads[8].rect, quads[8].source), ([216.0, 116.0, 224.0, 124.0], [0.75, 0.5, 1.0, 1.0]));
    assert_eq!(
        (frame.value(OVERLAY).unwrap().unwrap().runs.len(), frame.value(ASSETS).unwrap().unwrap().len()),
        (1, 1)
    );
}

#[test]
fn a_stick_is_drawn_once_the_screen_is_touched_and_follows_the_thumb() {
    let (mut rig, mut stream) =
        (Rig::new(json!({ "stick": { "TouchStick": { "center": [0.5, 0.5], "radius": 0.1 } } })), Stream::new());
    assert_eq!(quads(&stream.next(&mut rig)), []);
    rig.tick([InputEvent::Touch(0, vec2(712.0, 360.0))]);
    let [base, knob] = quads(&stream.next(&mut rig))[..] else { panic!("a base and a knob") };
    assert!(base.rect == [568.0, 288.0, 712.0, 432.0] && knob.rect[0] > 640.0);

    let stick = rig.find("stick");
    rig.world.get_mut::<TouchStick>(stick).unwrap().radius = f32::NAN;
    assert_eq!(Frame::parse(&stream.next(&mut rig)).unwrap().value(OVERLAY).unwrap().unwrap().count, 0);
    stream.next(&mut rig);
    assert_eq!(rig.errors(), [(Code::InvalidComponent, json!("stick"))]);
}

#[test]
fn too_many_glyphs_are_reported_and_text_is_drawn_again_once_they_have_gone() {
    let (mut rig, mut stream) = (Rig::new(json!({})), Stream::new());
    let huge = |weight| Text::new("WM").with_size(500.0).with_weight(weight).with_shadow(false);
    let all: Vec<_> = (400..460).map(|weight| rig.world.spawn(huge(weight)).unwrap()).collect();
    assert!((1..120).contains(&quads(&stream.next(&mut rig)).len()));
    assert_eq!(rig.errors(), [(Code::LimitExceeded, json!(null))]);
    all.into_iter().for_each(|entity| rig.world.despawn(entity).unwrap());
    rig.spawn(json!({ "words": { "Text": { "value": "Back", "shadow": false } } }));
    assert_eq!(quads(&stream.next(&mut rig)).len(), 4);
}
