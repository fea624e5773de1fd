//! What a simulation asks of the last exact frame, as bytes that can cross a thread or a worker.

use oriel_core::{Result, codes, lean::TOOLED};
use oriel_frame::Readback;

use crate::{Picture, Renderer, targets};

impl Renderer {
    /// Reads something from the last exact frame.
    pub async fn read_back(&mut self, what: Readback) -> Result<Vec<u8>> {
        match what {
            Readback::Picture => Ok(self.picture().await?.to_readback()),
            Readback::Target(id) if targets::MAY_MEET => Ok(self.target(id).await?.to_readback()),
            Readback::Tool(ask) if TOOLED => self.serve(*ask.get().expect("this build has it")).await,
            Readback::Target(_) | Readback::Tool(_) => Err(codes::NoPicture {}.into()),
            Readback::Layer(layer) => self.layer(layer).await,
        }
    }
}

impl Picture {
    fn to_readback(&self) -> Vec<u8> {
        [&self.width.to_le_bytes()[..], &self.height.to_le_bytes(), &self.rgba].concat()
    }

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
