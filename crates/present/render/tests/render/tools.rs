//! What the profiler and a capture ask of a renderer that a tool follows.

use std::{
    rc::Rc,
    sync::{
        atomic::{AtomicU32, Ordering::Relaxed},
        mpsc::channel,
    },
};

use oriel_assets::Material;
use oriel_core::{Code, Result, lean::Tooled};
use oriel_frame::{
    Readback,
    tools::{Ask, Timings},
};
use oriel_render::{Output, RenderOptions, Renderer};
use pollster::block_on;

use crate::rig::Rig;

static READINGS: AtomicU32 = AtomicU32::new(0);

fn ask(rig: &mut Rig, ask: Ask) -> Result<Vec<u8>> {
    block_on(rig.renderer.read_back(Readback::Tool(Tooled::new(|| ask))))
}

#[test]
fn a_frame_that_no_tool_asked_for_reads_no_clock_times_no_pass_and_is_not_recorded() {
    let (mut rig, (sender, receipts)) = (Rig::new(), channel());
    let options = RenderOptions { time_passes: false, clock: Some(|| READINGS.fetch_add(1, Relaxed).into()) };
    let followed = Renderer::new(Output::Offscreen, Rc::new(rig.shelf.clone()), options, move |it| _ = sender.send(it));
    (rig.renderer, rig.receipts) = (block_on(followed).unwrap(), receipts);
    rig.wall(&Material::default(), 0.0);
    let is_untouched = |rig: &mut Rig| {
        READINGS.store(0, Relaxed);
        assert_eq!((rig.draw().passes.len(), READINGS.load(Relaxed)), (0, 0));
        assert_eq!(ask(rig, Ask::Recorded).unwrap_err().code, Code::CaptureLost);
    };
    is_untouched(&mut rig);

    ask(&mut rig, Ask::Time).unwrap();
    ask(&mut rig, Ask::Record(u64::MAX)).unwrap();
    let passes = rig.draw().passes;
    let timings: Timings = serde_json::from_slice(&ask(&mut rig, Ask::Timings).unwrap()).unwrap();
    assert!(READINGS.load(Relaxed) > 0 && !ask(&mut rig, Ask::Recorded).unwrap().is_empty());
    assert_eq!(passes.len() as u32, if timings.timestamps { timings.frames[0].passes } else { 0 });

    ask(&mut rig, Ask::Release).unwrap();
    is_untouched(&mut rig);
}
