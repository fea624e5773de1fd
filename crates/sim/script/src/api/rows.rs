//! Queries, and the columns that scripts read and write in place.
//!
//! Invariant: a loan lies within the living rows of one column. The game's own code is lent only columns of which any
//! bytes are a value; the `oriel` module keeps the others to itself, and touches only their plain fields.
#![allow(unsafe_code)]

use oriel_core::{Error, Result, Value, codes};
use oriel_ecs::{ComponentId, DynamicQuery, Entity, RawSpan, World};
use serde::Deserialize;

use crate::{
    Context, Json,
    context::{Access, misuse, no_world},
    engine::Loan,
    functions,
    manifest::Terms,
};

/// The memory that calls made while spans are lent can use, before a browser must grow it and so detach them.
const SLACK: usize = 4 << 20;

/// One of the running system's queries, or one that is made for this call.
#[derive(Deserialize)]
#[serde(untagged)]
enum Which {
    Own(usize),
    Other(Terms),
}

fn with_query<T>(cx: &mut Context, which: Which, work: impl FnOnce(&mut DynamicQuery, &World) -> T) -> Result<T> {
    let world = cx.access.world().ok_or_else(no_world)?;
    match which {
        Which::Own(index) => {
            Ok(work(cx.queries.get_mut(index).ok_or_else(|| misuse("a query of this system"))?, world))
        }
        Which::Other(terms) => Ok(work(&mut DynamicQuery::new(world, &terms.spec(world)?)?, world)),
    }
}

/// Each as three `u32`s: its table, its first row and its end.
fn places<'a>(spans: impl IntoIterator<Item = &'a RawSpan>) -> impl Iterator<Item = u8> {
    let numbers = spans.into_iter().map(RawSpan::place).flat_map(|(table, rows)| [table, rows.start, rows.end]);
    numbers.flat_map(|number| (number as u32).to_le_bytes())
}

fn lend(span: &RawSpan, at: *mut u8, stride: usize, exposed: bool) -> Loan {
    // SAFETY: the span is fresh, and loans are revoked before rows move. No reference into a column outlasts a call.
    unsafe { Loan::new(at, span.rows() * stride, exposed) }
}

functions! { rows:
    /// The stamp that marks a row as changed, then the place of each run of matching rows.
    fn runs(cx, query: Json<Which>) -> Vec<u8> {
        let find = |query: &mut DynamicQuery, world: &World| (query.spans(world).collect(), query.writes().to_vec());
        let ((spans, writes), mut now): ((Vec<_>, _), _) = (with_query(cx, query.0, find)?, 0);
        for id in writes {
            let world = cx.world_mut()?;
            spans.iter().try_for_each(|span| span.announce(world, id).map(|stamp| now = stamp))?;
        }
        Ok(now.to_le_bytes().into_iter().chain(places(&spans)).collect())
    }

    /// The place of each run of matching rows, which are to be lent whole.
    fn spans(cx, query: Json<Which>) -> Vec<u8> {
        with_query(cx, query.0, |query, world| {
            query.check_spans(world)?;
            Ok(places(&query.spans(world).collect::<Vec<_>>()).collect())
        })?
    }

    /// The place of the next shard for this lane, if one is left.
    fn shard(cx) -> Option<Vec<u8>> {
        let Access::Lane(_, shards, last) = &mut cx.access else { return Err(misuse("a kernel")) };
        Ok(shards.take(last).map(|span| places([span]).collect()))
    }

    /// How many rows match.
    fn count(cx, query: Json<Which>) -> u32 {
        with_query(cx, query.0, |query, world| query.spans(world).map(|span| span.rows() as u32).sum())
    }

    /// The entities that match.
    fn list(cx, query: Json<Which>) -> Value as "Entity[]" {
        with_query(cx, query.0, |query, world| {
            let entities = query.spans(world).flat_map(|span| span.entities(world).unwrap_or_default());
            entities.map(|entity| entity.to_bits()).collect()
        })
    }

    /// Whether an entity matches.
    fn contains(cx, query: Json<Which>, entity: Option<Entity>) -> bool {
        with_query(cx, query.0, |query, world| query.contains(world, entity.unwrap_or_default()))
    }

    /// The entity of each row of a table, to read.
    fn entities(cx, table: u32) -> Loan {
        let span = RawSpan::new(cx.world()?, table as usize, None)?;
        Ok(lend(&span, span.entities(cx.world()?)?.as_ptr().cast_mut().cast(), size_of::<Entity>(), false))
    }

    /// A whole column, if the table has it.
    fn column(cx, table: u32, component: ComponentId) -> Option<Loan> {
        let (world, span) = (cx.world()?, RawSpan::new(cx.world()?, table as usize, None)?);
        let at = span.has(world, component).then(|| span.address(world, component)).transpose()?;
        Ok(at.map(|at| lend(&span, at, world.declaration(component).layout().size(), false)))
    }

    /// When each row of a column last changed.
    fn stamps(cx, table: u32, component: ComponentId) -> Loan {
        let span = RawSpan::new(cx.world()?, table as usize, None)?;
        Ok(lend(&span, span.stamps(cx.world()?, component)?.cast(), size_of::<u32>(), false))
    }

    /// Makes sure of some free memory, before spans are lent.
    fn make_room(_) -> () {
        if cfg!(target_arch = "wasm32") {
            drop(std::hint::black_box(Vec::<u8>::with_capacity(SLACK)));
        }
        Ok(())
    }

    /// Part of a column, for the game's own code. To write, all of it is marked as changed.
    fn lend(cx, table: u32, start: u32, end: u32, component: ComponentId, write: bool) -> Loan {
        let span = RawSpan::new(cx.world()?, table as usize, Some(start as usize..end as usize))?;
        match &cx.access {
            // A kernel's rows were marked before the lanes started.
            Access::Lane(_, shards, _) if shards.allows(component, write) => {}
            Access::Lane(world, ..) => {
                let (item, list) = (world.component_name(component), if write { "write" } else { "read" });
                let error = Error::from(codes::AccessConflict { owner: "a kernel".into(), item: item.into() });
                return Err(error.with_expected(format!("`{item}` to be in the kernel's `{list}`")).with_hint("add it"));
            }
            _ if write => span.mark(cx.world_mut()?, component)?,
            _ => {}
        }
        let declaration = cx.world()?.declaration(component);
        if !declaration.fields().all(|field| field.plain) {
            return Err(misuse(format!("only numbers in `{}`, to make a span of it", declaration.schema().name)));
        }
        Ok(lend(&span, span.address(cx.world()?, component)?, declaration.layout().size(), true))
    }
}
