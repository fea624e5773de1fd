//! Finds the entities whose part in the UI may have changed.
//!
//! Invariant: one is kept only while a World has elements, since its readers make the World log removals.

use oriel_core::Result;
use oriel_ecs::{Added, Changed, ChildOf, Component, Disabled, Entity, QueryState, RemovedState, World};
use oriel_scene::Visibility;

use crate::{Bar, Button, Control, Image, Panel, Scroll, Slider, Text, TextField, Ui, UiFollow, UiTheme};

type Reader = Box<dyn FnMut(&World, &mut Vec<Entity>) + Send + Sync>;

pub struct Watch {
    edits: [Reader; 11],
    moves: [Reader; 3],
    theme: Reader,
}

/// What happened since the last look. Some of the entities may be dead.
#[derive(Default)]
pub struct Touched {
    /// Their UI components came, went or were written.
    pub edited: Vec<Entity>,
    /// They got another parent, or were shown or hidden. Most are no elements.
    pub moved: Vec<Entity>,
    pub themes: Vec<Entity>,
}

fn reader<T: Component>(world: &mut World) -> Result<Reader> {
    let mut written = QueryState::<(Entity, Option<&Disabled>), Changed<T>>::new(world)?;
    let mut removed = RemovedState::<T>::new(world)?;
    Ok(Box::new(move |world, touched| {
        touched.extend(written.read(world).iter().map(|(entity, _)| entity));
        touched.extend(removed.read(world));
    }))
}

impl Watch {
    /// Its first look finds every element.
    pub fn new(world: &mut World) -> Result<Self> {
        let mut disabled = QueryState::<Entity, Added<Disabled>>::new(world)?;
        let mut enabled = RemovedState::<Disabled>::new(world)?;
        let switched: Reader = Box::new(move |world, touched| {
            touched.extend(disabled.read(world).iter());
            touched.extend(enabled.read(world));
        });
        let edits = [
            reader::<Ui>(world)?,
            reader::<Text>(world)?,
            reader::<Panel>(world)?,
            reader::<Image>(world)?,
            reader::<Bar>(world)?,
            reader::<Control>(world)?,
            reader::<Button>(world)?,
            reader::<Slider>(world)?,
            reader::<TextField>(world)?,
            reader::<Scroll>(world)?,
            reader::<UiFollow>(world)?,
        ];
        let moves = [reader::<ChildOf>(world)?, reader::<Visibility>(world)?, switched];
        Ok(Self { edits, moves, theme: reader::<UiTheme>(world)? })
    }

    pub fn look(&mut self, world: &World) -> Touched {
        let mut touched = Touched::default();
        self.edits.iter_mut().for_each(|read| read(world, &mut touched.edited));
        self.moves.iter_mut().for_each(|read| read(world, &mut touched.moved));
        (self.theme)(world, &mut touched.themes);
        touched
    }
}
