//! What a simulation asks of the last exact frame, as bytes that can cross a thread or a worker.

use oriel_core::Result;
use oriel_frame::Readback;

use crate::{Picture, Renderer};

impl Renderer {
    /// Reads something from the last exact frame.
    pub async fn read_back(&mut self, what: Readback) -> Result<Vec<u8>> {
        match what {
            Readback::Picture => {
                let Picture { width, height, rgba } = self.picture().await?;
                Ok([&width.to_le_bytes()[..], &height.to_le_bytes(), &rgba].concat())
            }
            Readback::Layer(layer) => self.layer(layer).await,
        }
    }
}

impl Picture {
    /// Reads the bytes of a [`Readback::Picture`], if they are whole.
    #[doc(hidden)]
    pub fn from_readback(bytes: &[u8]) -> Option<Self> {
        let (width, rest) = bytes.split_first_chunk()?;
        let (height, rgba) = rest.split_first_chunk()?;
        let (width, height) = (u32::from_le_bytes(*width), u32::from_le_bytes(*height));
        let is_whole = rgba.len() as u128 == 4 * u128::from(width) * u128::from(height);
        is_whole.then(|| Self::new(width, height, rgba.to_vec()))
    }
}
