//! IES LM-63 light profiles, of any year.
//!
//! After its `TILT=` line a file is only numbers, however they are broken into lines.

use oriel_assets::IesProfile;
use oriel_core::{Error, Place, Result, json, schema::float_value};

use super::{Import, malformed, unsupported};
use crate::files;

const FORMAT: &str = "IES";

struct Numbers<'a> {
    /// Each word with its line, last first.
    words: Vec<(u32, &'a str)>,
    place: Place,
}

impl Numbers<'_> {
    fn fault(&self, reason: String) -> Error {
        malformed(FORMAT, reason).at(&self.place)
    }

    fn take(&mut self, count: usize, what: &str) -> Result<Vec<f32>> {
        if count > self.words.len() {
            self.place.line = self.words.first().map_or(self.place.line, |word| word.0);
            return Err(self.fault(format!("it ends after {} of its {count} {what}", self.words.len())));
        }
        let words = self.words.split_off(self.words.len() - count);
        let numbers = words.into_iter().rev().map(|(line, word)| {
            self.place.line = line;
            let number = word.parse().ok().filter(|number: &f32| number.is_finite());
            number.ok_or_else(|| self.fault(format!("`{word:.40}`, among its {what}, is not a number")))
        });
        numbers.collect()
    }

    fn angles(&mut self, count: f32, what: &str) -> Result<Vec<f32>> {
        let angles = self.take(count as usize, what)?;
        let sound =
            !angles.is_empty() && angles.is_sorted() && angles.iter().all(|angle| (0.0..=360.0).contains(angle));
        if sound { Ok(angles) } else { Err(self.fault(format!("its {what} do not rise from 0 to at most 360"))) }
    }
}

pub fn import(import: &mut Import, bytes: &[u8]) -> Result<()> {
    let text = files::text(bytes).0.replace("\r\n", "\n");
    let mut lines = (1..).zip(text.split(['\n', '\r']));
    let tilt =
        lines.find_map(|(line, text)| Some((line, text.trim().strip_prefix("TILT")?.trim_start().strip_prefix('=')?)));
    let (line, tilt) = tilt.ok_or_else(|| malformed(FORMAT, "it has no `TILT=` line"))?;
    // DOS programs end a file with Ctrl-Z.
    let words = lines.flat_map(|(line, text)| text.split([' ', '\t', ',', '\x1a']).map(move |word| (line, word)));
    let mut words: Vec<_> = words.filter(|word| !word.1.is_empty()).collect();
    words.reverse();
    let mut numbers = Numbers { words, place: Place { file: import.source.shown.clone(), line, column: 1 } };
    if tilt.trim() == "INCLUDE" {
        // These say how output changes when the lamp is tilted from the way it was measured.
        let pairs = numbers.take(2, "tilt settings")?[1];
        numbers.take((pairs as usize).saturating_mul(2), "tilt factors")?;
    }
    let header = numbers.take(13, "settings")?;
    if header[5] != 1.0 {
        return Err(unsupported(FORMAT, "photometry of type A or B")
            .at(&numbers.place)
            .with_hint("convert it to type C"));
    }
    let vertical = numbers.angles(header[3], "vertical angles")?;
    let horizontal = numbers.angles(header[4], "horizontal angles")?;
    let values = numbers.take(vertical.len().saturating_mul(horizontal.len()), "intensities")?;
    if let Some(&(line, word)) = numbers.words.last().filter(|word| word.1.parse::<f32>().is_ok()) {
        numbers.place.line = line;
        return Err(numbers.fault(format!("`{word:.40}` is one number too many; a decimal comma would do that")));
    }

    let scale = header[2] * header[10];
    let mut profile = IesProfile::default();
    for (angle, plane) in unfold(&horizontal) {
        profile.horizontal_degrees.push(angle);
        profile
            .intensities
            .extend(values[plane * vertical.len()..][..vertical.len()].iter().map(|value| (value * scale).max(0.0)));
    }
    profile.vertical_degrees = vertical;
    let peak = profile.intensities.iter().copied().fold(0.0, f32::max);
    import.add("", &profile, json!({ "peakCandelas": float_value(peak), "symmetric": horizontal.len() == 1 })).map(drop)
}

/// The angles of a whole turn, each with the stored plane that stands for it.
fn unfold(stored: &[f32]) -> Vec<(f32, usize)> {
    let mirrors: &[f32] = match (stored[0], stored[stored.len() - 1]) {
        (0.0, 90.0) => &[90.0, 180.0],
        (0.0, 180.0) => &[180.0],
        (90.0, 270.0) => &[270.0],
        _ => &[],
    };
    let mut planes: Vec<_> = stored.iter().copied().zip(0..).collect();
    for mirror in mirrors {
        planes.extend(planes.clone().into_iter().map(|(angle, plane)| (2.0 * mirror - angle, plane)));
    }
    planes.iter_mut().for_each(|plane| plane.0 %= 360.0);
    planes.sort_by(|a, b| a.0.total_cmp(&b.0));
    planes.dedup_by_key(|plane| plane.0);
    planes
}
