//! One asset that a game's script made, outside any pack.

use oriel_assets::{Registry, Texture};
use oriel_core::{Guid, Result};

use crate::{Packs, contents::Reader, definition::parse_output};

impl Packs<'_> {
    /// Adds an asset as [`Registry::add`] does. `json` is an object with one member, which says its kind, and `arrays`
    /// holds its typed arrays.
    #[doc(hidden)]
    pub fn add(&mut self, name: &str, json: &str, arrays: &[u8]) -> Result<Guid> {
        type Add<'a> = Box<dyn FnOnce(&mut Registry) -> Result<Guid> + 'a>;
        fn adding<T: oriel_assets::Cooked>(name: &str, asset: T) -> Add<'_> {
            Box::new(move |registry| registry.add(name, &asset).map(|handle| handle.guid()))
        }

        let root = parse_output(json, name)?;
        root.only("an asset", &["mesh", "material", "texture", "image", "sound", "scene"])?;
        let [node] = root.members()? else { return Err(root.invalid("an object with one member")) };
        let mut reader = Reader::new(Guid::NONE, arrays, self);
        let add = match node.key() {
            "mesh" => adding(name, reader.mesh(node)?),
            "material" => adding(name, reader.material(node)?.0),
            "texture" => adding(name, reader.texture(node)?),
            "sound" => adding(name, reader.sound(node)?),
            "scene" => adding(name, reader.entities(node)?.0),
            _ => {
                let (_, file) =
                    reader.arrays.typed(node)?.ok_or_else(|| node.invalid("the bytes of a PNG or JPEG file"))?;
                adding(name, Texture::from_image(file)?.with_mipmaps())
            }
        };
        add(self.registry)
    }
}
