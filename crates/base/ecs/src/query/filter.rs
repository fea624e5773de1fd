//! The filters of a query. They only add terms; the plan does the filtering.

use std::marker::PhantomData;

use oriel_core::Result;

use super::Terms;
use crate::{Component, World, storage::Change};

/// `With`, `Without`, `Changed`, `Added`, `Or`, or a tuple of filters that must all hold.
pub trait QueryFilter: 'static {
    #[doc(hidden)]
    fn terms(world: &mut World, terms: &mut Terms) -> Result<()>;
}

/// Keeps entities that have a `T`.
pub struct With<T>(PhantomData<T>);

/// Keeps entities that have no `T`.
pub struct Without<T>(PhantomData<T>);

/// Keeps entities whose `T` was added or written since this query's last turn.
pub struct Changed<T>(PhantomData<T>);

/// Keeps entities that gained their `T` since this query's last turn.
pub struct Added<T>(PhantomData<T>);

/// Keeps entities that pass any of a tuple of `Changed` and `Added` filters.
pub struct Or<T>(PhantomData<T>);

/// `Changed`, `Added`, or a tuple of them.
pub trait ChangeFilter: QueryFilter {}

impl<T: Component> ChangeFilter for Changed<T> {}
impl<T: Component> ChangeFilter for Added<T> {}

impl<T: Component> QueryFilter for With<T> {
    fn terms(world: &mut World, terms: &mut Terms) -> Result<()> {
        world.register::<T>().map(|id| terms.filter(world, id, true))
    }
}

impl<T: Component> QueryFilter for Without<T> {
    fn terms(world: &mut World, terms: &mut Terms) -> Result<()> {
        world.register::<T>().map(|id| terms.filter(world, id, false))
    }
}

impl<T: Component> QueryFilter for Changed<T> {
    fn terms(world: &mut World, terms: &mut Terms) -> Result<()> {
        world.register::<T>().and_then(|id| terms.change(world, id, Change::Changed))
    }
}

impl<T: Component> QueryFilter for Added<T> {
    fn terms(world: &mut World, terms: &mut Terms) -> Result<()> {
        world.register::<T>().and_then(|id| terms.change(world, id, Change::Added))
    }
}

impl<T: ChangeFilter> QueryFilter for Or<T> {
    fn terms(world: &mut World, terms: &mut Terms) -> Result<()> {
        let start = terms.changes.len();
        T::terms(world, terms)?;
        let group = terms.changes.split_off(start).concat();
        terms.changes.push(group);
        Ok(())
    }
}

macro_rules! tuple {
    ($($name:ident $index:tt)*) => {
        impl<$($name: ChangeFilter),*> ChangeFilter for ($($name,)*) {}

        impl<$($name: QueryFilter),*> QueryFilter for ($($name,)*) {
            fn terms(_world: &mut World, _terms: &mut Terms) -> Result<()> {
                $($name::terms(_world, _terms)?;)*
                Ok(())
            }
        }
    };
}
crate::for_tuples!(tuple);
