//! What a script can reach during one call.

use oriel_core::{Error, Map, Result, Value, codes, schema::FieldType};
use oriel_ecs::{Batch, Commands, ComponentId, DynamicQuery, Since, World};
use oriel_scene::Assets;

use crate::{
    kernel::Shards,
    manifest::{Manifest, TypeSpec},
    program::Program,
};

pub(crate) enum Access<'a> {
    /// Modules that are being run, and packs.
    None,
    /// A condition.
    Read(&'a World),
    Hook(&'a World, Commands<'a>),
    /// A kernel, and the shard that it took last.
    Lane(&'a World, &'a Shards, usize),
    Full(&'a mut World, &'a mut Batch),
}

impl Access<'_> {
    pub fn world(&self) -> Option<&World> {
        match self {
            Self::None => None,
            Self::Read(world) | Self::Hook(world, _) | Self::Lane(world, ..) => Some(world),
            Self::Full(world, _) => Some(world),
        }
    }
}

/// What a function of the engine's is given when a script calls it.
pub struct Context<'a> {
    pub(crate) program: &'a Program,
    pub(crate) access: Access<'a>,
    /// A system's own.
    pub(crate) queries: &'a mut [DynamicQuery],
    pub(crate) since: Since,
    /// While modules are being run, what they have declared.
    pub(crate) types: Option<Vec<TypeSpec>>,
    /// While the plugin function runs, what it has added.
    pub(crate) manifest: Option<Manifest>,
}

#[cold]
pub(crate) fn misuse(wanted: impl Into<String>) -> Error {
    codes::ScriptMisuse { wanted: wanted.into() }.into()
}

#[cold]
pub(crate) fn no_world() -> Error {
    misuse("a World, which a pack or the top level of a module does not have").with_hint("do this in a system")
}

#[cold]
fn read_only(access: &Access, item: &str) -> Error {
    let (owner, hint) = match access {
        Access::Read(_) => ("a condition", "a condition only reads; write in the system"),
        Access::Hook(..) => ("a hook", "a hook only reads; use its commands"),
        Access::Lane(..) => ("a kernel", "a kernel writes only its span; do the rest in a system"),
        Access::None | Access::Full(..) => return no_world(),
    };
    let error = Error::from(codes::AccessConflict { owner: owner.into(), item: item.into() });
    error.with_expected(format!("{owner} not to change {item}")).with_hint(hint)
}

fn names_assets(ty: &FieldType) -> bool {
    match ty {
        FieldType::Array(item, _) | FieldType::List(item) => names_assets(item),
        other => matches!(other, FieldType::Asset(_)),
    }
}

impl<'a> Context<'a> {
    pub(crate) fn new(program: &'a Program, access: Access<'a>) -> Self {
        Self { program, access, queries: &mut [], since: Since::default(), types: None, manifest: None }
    }

    /// The World, to read.
    pub fn world(&self) -> Result<&World> {
        self.access.world().ok_or_else(no_world)
    }

    /// The World, to change. A function that spawns, despawns, inserts or removes must say `where moves`.
    pub fn world_mut(&mut self) -> Result<&mut World> {
        match &mut self.access {
            Access::Full(world, _) => Ok(world),
            other => Err(read_only(other, "the World or its random streams")),
        }
    }

    pub(crate) fn commands(&mut self) -> Result<Commands<'_>> {
        match &mut self.access {
            Access::Full(world, batch) => Ok(Commands::new(batch, world)),
            Access::Hook(_, commands) => Ok(commands.reborrow()),
            other => Err(read_only(other, "entities")),
        }
    }

    pub(crate) fn manifest(&mut self) -> Result<&mut Manifest> {
        self.manifest.as_mut().ok_or_else(|| misuse("`scope` to be used only while its plugin function runs"))
    }

    pub(crate) fn type_at(&self, index: u32) -> Result<ComponentId> {
        self.world()?.type_at(index).ok_or_else(|| misuse("a component, resource or event of this World"))
    }

    /// Turns the names of assets in one field's value into GUIDs.
    pub(crate) fn resolve(&self, id: ComponentId, field: &str, value: &mut Value) -> Result<()> {
        let world = self.world()?;
        let schema = world.declaration(id).schema();
        if names_assets(&schema.fields[schema.field_index(field)?].ty) {
            *value = schema.check(field, value, &mut world.resource::<Assets>()?.references())?;
        }
        Ok(())
    }

    /// Replaces the names of assets among a type's fields with their GUIDs.
    pub fn resolve_all(&self, id: ComponentId, fields: &mut Map<String, Value>) -> Result<()> {
        fields.iter_mut().try_for_each(|(field, value)| self.resolve(id, field, value))
    }
}
