//! How a lamp's intensity varies with direction.

use oriel_core::Asset;
use serde::{Deserialize, Serialize};

use crate::{
    Cooked,
    cooked::{finite, plain, require},
};

/// A table of intensities in type C photometry, with its symmetry unfolded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct IesProfile {
    /// Rising angles from the lamp's axis, which points down. It gives no light outside them.
    pub vertical_degrees: Vec<f32>,
    /// Rising angles around that axis, within one turn. There is only one if the light is the same all round.
    pub horizontal_degrees: Vec<f32>,
    /// In candelas: for each horizontal angle, one for each vertical angle.
    #[serde(with = "plain")]
    pub intensities: Vec<f32>,
}

impl Asset for IesProfile {
    const KIND: &'static str = "ies-profile";
}

impl Cooked for IesProfile {
    const FORMAT: u32 = 1;

    fn check(&self) -> Result<(), String> {
        let angles = [&self.vertical_degrees, &self.horizontal_degrees];
        require(
            angles.iter().all(|list| !list.is_empty() && list.is_sorted() && finite(list)),
            "angles that do not rise",
        )?;
        require(
            angles[0].len().checked_mul(angles[1].len()) == Some(self.intensities.len()),
            "not one value for each angle",
        )?;
        require(finite(&self.intensities), "an intensity that is not finite")
    }
}
