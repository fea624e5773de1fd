//! Which table an entity goes to when it gains a bundle or loses a component, worked out once.
//!
//! Invariant: an edge fills every column that its target has and its source lacks, exactly once.

use std::{any::TypeId, sync::Arc};

use oriel_core::{Result, SortedMap, codes};

use super::World;
use crate::{
    ComponentId,
    data::{IdMap, Part, Parts, Role},
    storage::{Table, grown},
};

#[derive(Clone, Copy)]
pub(crate) struct BundleId(u32);

#[derive(Default)]
pub(super) struct Graph {
    bundles: Vec<Shape>,
    by_type: IdMap<TypeId, BundleId>,
    by_parts: IdMap<Vec<Part>, BundleId>,
    /// Every table but the first, which has no components.
    by_components: SortedMap<Vec<ComponentId>, usize>,
    /// By table.
    exits: Vec<Exits>,
    pub edges: Vec<Edge>,
}

/// What is known of a bundle.
pub(super) struct Shape {
    pub parts: Arc<[Part]>,
    /// Its components, then all that they require.
    pub closure: Arc<[ComponentId]>,
    /// Whether adding it only writes columns: no tag, limit, relationship or hook is involved.
    pub simple: bool,
}

#[derive(Default)]
struct Exits {
    /// By bundle, an edge.
    insert: Vec<Option<u32>>,
    /// By component, a table.
    toggle: Vec<Option<u32>>,
}

pub(super) struct Edge {
    pub target: usize,
    pub writes: Vec<(usize, Write)>,
}

/// What a column of the target gets. Offsets are into the bundle.
#[derive(Clone, Copy)]
pub(super) enum Write {
    New(usize),
    Replace(usize),
    Default,
}

impl Graph {
    #[inline]
    pub fn shape(&self, bundle: BundleId) -> &Shape {
        &self.bundles[bundle.0 as usize]
    }

    pub fn forget_tables(&mut self) {
        self.by_components.clear();
        self.exits.clear();
        self.edges.clear();
    }

    /// Makes the next use of each bundle look its components up again.
    pub fn forget_bundle_types(&mut self) {
        self.by_type.clear();
    }

    /// Sends bundles with this component down the path that calls hooks.
    pub fn complicate(&mut self, id: ComponentId) {
        self.bundles.iter_mut().for_each(|shape| shape.simple &= !shape.closure.contains(&id));
    }
}

impl World {
    #[inline]
    pub(crate) fn typed_bundle(&mut self, type_id: TypeId, parts: Parts) -> Result<BundleId> {
        match self.graph.by_type.get(&type_id) {
            Some(&bundle) => Ok(bundle),
            None => self.learn_bundle(type_id, parts),
        }
    }

    #[cold]
    fn learn_bundle(&mut self, type_id: TypeId, list: Parts) -> Result<BundleId> {
        let mut listed = Vec::new();
        list(0, &mut listed);
        let part = |(component, offset)| Ok(Part { id: self.registry.resolve(Role::Component, component)?, offset });
        let parts = listed.into_iter().map(part).collect::<Result<_>>()?;
        let bundle = self.bundle(parts)?;
        self.graph.by_type.insert(type_id, bundle);
        Ok(bundle)
    }

    pub(crate) fn bundle(&mut self, parts: Vec<Part>) -> Result<BundleId> {
        if let Some(&bundle) = self.graph.by_parts.get(&parts) {
            self.graph.shape(bundle).closure.iter().try_for_each(|&id| self.registry.relist(id).map(drop))?;
            return Ok(bundle);
        }
        let mut closure = Vec::new();
        for part in &parts {
            if closure.contains(&part.id) {
                return Err(codes::DuplicateComponent { component: self.registry[part.id].name() }.into());
            }
            closure.push(part.id);
        }
        let mut next = 0;
        while let Some(&id) = closure.get(next) {
            next += 1;
            self.registry.relist(id)?;
            self.registry.note_bundled(id);
            for required in &self.registry[id].requires {
                if !closure.contains(required) {
                    closure.push(*required);
                }
            }
        }
        let simple = closure.iter().all(|&id| {
            let (info, hooked) =
                (&self.registry[id], self.extras.get(id.index()).is_some_and(|it| !it.hooks.is_empty()));
            !(hooked || info.is_read_only() || info.declaration.rules.sparse || info.declaration.rules.limit.is_some())
        });
        let bundle = BundleId(self.graph.bundles.len() as u32);
        self.graph.bundles.push(Shape { parts: parts.as_slice().into(), closure: closure.into(), simple });
        self.graph.by_parts.insert(parts, bundle);
        Ok(bundle)
    }

    /// The position in `graph.edges` of the way from `table` by `bundle`.
    #[inline]
    pub(super) fn edge(&mut self, table: usize, bundle: BundleId) -> usize {
        let known = self.graph.exits.get(table).and_then(|exits| *exits.insert.get(bundle.0 as usize)?);
        known.unwrap_or_else(|| self.learn_edge(table, bundle)) as usize
    }

    #[cold]
    fn learn_edge(&mut self, source: usize, bundle: BundleId) -> u32 {
        let Shape { parts, closure, .. } = self.graph.shape(bundle);
        let (parts, table) = (parts.clone(), &self.tables[source]);
        let added = closure.iter().copied().filter(|&id| !table.has(id) && !self.registry[id].declaration.rules.sparse);
        let mut components: Vec<_> = table.columns().iter().map(|column| column.id).chain(added).collect();
        components.sort_unstable();
        let write = |(column, &id)| match (parts.iter().find(|part| part.id == id), table.has(id)) {
            (Some(part), true) => Some((column, Write::Replace(part.offset))),
            (Some(part), false) => Some((column, Write::New(part.offset))),
            (None, false) => Some((column, Write::Default)),
            (None, true) => None,
        };
        let writes = components.iter().enumerate().filter_map(write).collect();
        let (target, edge) = (self.table_of(components), self.graph.edges.len() as u32);
        self.graph.edges.push(Edge { target, writes });
        *grown(&mut grown(&mut self.graph.exits, source).insert, bundle.0 as usize) = Some(edge);
        edge
    }

    /// The table that differs from `table` only in whether it has `id`.
    #[inline]
    pub(super) fn table_toggling(&mut self, table: usize, id: ComponentId) -> usize {
        let known = self.graph.exits.get(table).and_then(|exits| *exits.toggle.get(id.index())?);
        known.unwrap_or_else(|| self.learn_toggle(table, id)) as usize
    }

    #[cold]
    fn learn_toggle(&mut self, source: usize, id: ComponentId) -> u32 {
        let mut components: Vec<_> = self.tables[source].columns().iter().map(|column| column.id).collect();
        match components.binary_search(&id) {
            Ok(at) => _ = components.remove(at),
            Err(at) => components.insert(at, id),
        }
        let target = self.table_of(components) as u32;
        *grown(&mut grown(&mut self.graph.exits, source).toggle, id.index()) = Some(target);
        target
    }

    /// Adds the table of these components, reusing the memory of a spare one. Fails if no table can have them.
    pub(crate) fn adopt_table(&mut self, components: &[ComponentId], spare: &mut Vec<Table>) -> Option<usize> {
        let mut sorted = Vec::new();
        for &id in components {
            (self.registry[id].role == Role::Component && !self.declaration(id).rules.sparse).then_some(())?;
            sorted.insert(sorted.binary_search(&id).err()?, id);
        }
        let same = spare.iter().position(|table| table.columns().iter().map(|column| &column.id).eq(&sorted));
        let index = self.table_of(sorted);
        same.into_iter().for_each(|same| self.tables[index] = spare.swap_remove(same));
        Some(index)
    }

    /// The table with these components, which are sorted.
    fn table_of(&mut self, components: Vec<ComponentId>) -> usize {
        if components.is_empty() {
            return 0;
        }
        *self.graph.by_components.entry(components).or_insert_with_key(|components| {
            self.tables.push(Table::new(components.iter().map(|&id| (id, self.registry[id].declaration.clone()))));
            self.tables.len() - 1
        })
    }
}
