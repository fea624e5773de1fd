//! A desktop's sound: its device, or a file.

use std::{fs, path::Path, rc::Rc, sync::mpsc::Sender};

use oriel_app::{HostEvent, Order};
use oriel_audio::{Figures, Mix, Speaker, SpeakerNews};
use oriel_core::{Result, Value, file_error, json};
use oriel_frame::sound::Score;

use crate::Folder;

/// Opens the device. What becomes of it goes to the execution report.
pub(crate) fn open(inbox: Sender<HostEvent>) -> Speaker {
    Speaker::open(move |news| {
        let report = |state: &str, Figures { voices, streams, buffered_bytes, underruns }: Figures| {
            let sound = json!({
                "state": state, "voices": voices, "streams": streams, "bufferedBytes": buffered_bytes,
                "underruns": underruns,
            });
            drop(inbox.send(HostEvent::Order(Order::About(json!({ "sound": sound })))));
        };
        match news {
            SpeakerNews::Figures(figures) => report("running", figures),
            SpeakerNews::Failed(error) => drop(inbox.send(HostEvent::Warning(error))),
            SpeakerNews::Unavailable(error) => {
                report("unavailable", Figures::default());
                drop(inbox.send(HostEvent::Warning(error)));
            }
        }
    })
}

/// Mixes an encoded score, whose clips are in `cooked`, to a WAV file, and says how loud that is.
pub fn write_wav(path: &Path, score: &[u8], cooked: &Path) -> Result<Value> {
    let (score, name) = (Score::decode(score)?, path.to_string_lossy());
    let file = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::File::create(path));
    let file = file.map_err(|error| file_error(path.display(), &error))?;
    let Mix { seconds, peak, rms, clipped } = Mix::write(&score, Rc::new(Folder(cooked.into())), file, &name)?;
    let sides =
        |[left, right]: [f64; 2]| json!({ "left": (left * 1e5).round() / 1e5, "right": (right * 1e5).round() / 1e5 });
    Ok(json!({
        "file": name, "seconds": seconds, "peak": sides(peak.map(f64::from)), "rms": sides(rms), "clipped": clipped,
    }))
}
