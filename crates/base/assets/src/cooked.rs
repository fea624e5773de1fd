//! The stored form that every kind shares: a format number, then the kind's own bytes.

use oriel_core::{Asset, Error, Guid, Result, codes};
use serde::{Serialize, de::DeserializeOwned};

/// An asset that can be stored in a pack or sent in a frame.
pub trait Cooked: Asset + Serialize + DeserializeOwned + Send + Sync {
    /// The version of this kind's stored form.
    const FORMAT: u32;

    /// The assets that this one names.
    fn dependencies(&self) -> Vec<Guid> {
        Vec::new()
    }

    /// Says what is wrong, if using this asset could go out of bounds or draw nonsense.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Its stored form.
    fn encode(&self) -> Vec<u8> {
        postcard::to_extend(self, Self::FORMAT.to_le_bytes().to_vec()).expect("asset kinds are plain data")
    }

    /// Reads and checks a stored form. `name` is for errors.
    fn decode(bytes: &[u8], name: &str) -> Result<Self> {
        let corrupt = |reason: String| Error::from(codes::AssetCorrupt { asset: name.into(), reason });
        let (format, body) = bytes.split_first_chunk().ok_or_else(|| corrupt("it is empty".into()))?;
        let (found, newest) = (u32::from_le_bytes(*format).into(), Self::FORMAT.into());
        if found > newest {
            return Err(codes::FormatTooNew { format: Self::KIND.into(), found, newest }.into());
        }
        if found < newest {
            return Err(corrupt(format!("it is of format {found}, from an older version of Oriel")));
        }
        let asset: Self = postcard::from_bytes(body).map_err(|error| corrupt(error.to_string()))?;
        asset.check().map_err(corrupt)?;
        Ok(asset)
    }
}

/// Stores a list of plain values as one run of bytes, which is copied rather than parsed.
pub(crate) mod plain {
    use bytemuck::Pod;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<T: Pod, S: Serializer>(items: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::cast_slice(items))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        let bytes = <&[u8]>::deserialize(deserializer)?;
        let whole = bytes.len().is_multiple_of(size_of::<T>());
        whole.then(|| bytemuck::pod_collect_to_vec(bytes)).ok_or_else(|| D::Error::custom("a list ends mid-item"))
    }
}

/// Whether every number of some values that are made of `f32`s is finite.
pub(crate) fn finite<T: bytemuck::Pod>(values: &[T]) -> bool {
    bytemuck::cast_slice::<T, f32>(values).iter().all(|number| number.is_finite())
}

/// One rule of a [`Cooked::check`]. `fault` says what was found instead.
pub(crate) fn require(holds: bool, fault: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(fault.into()) }
}
