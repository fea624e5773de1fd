//! The types that a World knows, by id, by Rust type and by name.
//!
//! Invariant: an id is never reused, and an id found by Rust type has that type's declaration.

use std::{any::TypeId, sync::Arc};

use oriel_core::{Error, Result, codes};

use super::{Declaration, IdMap, declaration::Reference};
use crate::Entity;

/// Names a component, resource or event type within one World. Giving it to another is a bug, and may panic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub(crate) u32);

impl ComponentId {
    /// A small number that no other type in its World has.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a type is used as. Each role has names of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Entities have it.
    Component,
    /// The World holds one.
    Resource,
    /// Systems send it.
    Event,
}

pub(crate) struct Info {
    pub declaration: Arc<Declaration>,
    pub role: Role,
    /// The name that nothing can shadow: `oriel.Transform`, or a game's own `Spin`.
    pub key: String,
    /// Whether it can be found by name. A type is withdrawn when the plugin that declared it stops.
    pub listed: bool,
    /// Whether it has been in a bundle, after which it cannot become a relationship's list.
    pub bundled: bool,
    pub requires: Vec<ComponentId>,
    /// For a relationship, its target's list.
    pub list: Option<ComponentId>,
    /// For a target's list, its relationship.
    pub list_of: Option<ComponentId>,
}

impl Info {
    #[inline]
    pub fn is_read_only(&self) -> bool {
        self.list.is_some() || self.list_of.is_some()
    }

    pub fn name(&self) -> String {
        self.declaration.schema.name.clone()
    }

    #[cold]
    pub fn read_only(&self) -> Error {
        codes::ComponentReadOnly { component: self.name() }.into()
    }
}

#[derive(Default)]
pub(crate) struct Registry {
    infos: Vec<Info>,
    by_type: [IdMap<TypeId, ComponentId>; 3],
    /// Every type, in order of role and key, which does not depend on the order of registration.
    sorted: Vec<ComponentId>,
    /// Every relationship, in that order.
    pub relations: Vec<ComponentId>,
    /// Every sparse tag.
    pub tags: Vec<ComponentId>,
}

impl std::ops::Index<ComponentId> for Registry {
    type Output = Info;

    #[inline]
    fn index(&self, id: ComponentId) -> &Info {
        &self.infos[id.index()]
    }
}

impl Registry {
    #[inline]
    pub fn find<T: 'static>(&self, role: Role) -> Option<ComponentId> {
        self.by_type[role as usize].get(&TypeId::of::<T>()).copied()
    }

    pub fn at_index(&self, index: u32) -> Option<ComponentId> {
        self.infos.get(index as usize).filter(|info| !info.declaration.rules.opaque).map(|_| ComponentId(index))
    }

    pub fn listed(&self, role: Role) -> impl Iterator<Item = (ComponentId, &Info)> {
        let all = self.infos.iter().enumerate().map(|(index, info)| (ComponentId(index as u32), info));
        all.filter(move |(_, info)| info.role == role && info.listed && !info.declaration.rules.opaque)
    }

    pub fn by_role_and_name(&self) -> impl Iterator<Item = ComponentId> {
        self.sorted.iter().copied()
    }

    /// Where types with this role and key start in `sorted`.
    fn place(&self, role: Role, key: &str) -> usize {
        self.sorted.partition_point(|&id| (self[id].role, self[id].key.as_str()) < (role, key))
    }

    /// Those with this role and key. At most one is listed.
    fn namesakes(&self, role: Role, key: &str) -> impl Iterator<Item = ComponentId> {
        let from = self.sorted[self.place(role, key)..].iter().copied();
        from.take_while(move |&id| self[id].role == role && self[id].key == key)
    }

    pub fn note_bundled(&mut self, id: ComponentId) {
        self.infos[id.index()].bundled = true;
    }

    pub fn unlist(&mut self, id: ComponentId) {
        self.infos[id.index()].listed = false;
    }

    pub fn by_key(&self, role: Role, key: &str) -> Option<ComponentId> {
        self.namesakes(role, key).find(|&id| self[id].listed && !self[id].declaration.rules.opaque)
    }

    pub fn by_name(&self, role: Role, name: &str) -> Result<ComponentId> {
        let plain = || self.by_key(role, &format!("oriel.{name}"));
        self.by_key(role, name).or_else(plain).ok_or_else(|| {
            let error: Error = match role {
                Role::Resource => codes::ResourceMissing { resource: name.into() }.into(),
                _ => codes::UnknownComponent { component: name.into() }.into(),
            };
            error.with_nearest(name, self.listed(role).map(|(id, _)| self.public_name(id)))
        })
    }

    /// The shortest name that finds it.
    pub fn public_name(&self, id: ComponentId) -> &str {
        let info = &self[id];
        let name = &info.declaration.schema.name;
        if self.by_key(info.role, name).is_some() { &info.key } else { name }
    }

    pub fn resolve(&mut self, role: Role, reference: Reference) -> Result<ComponentId> {
        let (type_id, declare) = match reference {
            Reference::Id(id) => return Ok(id),
            Reference::Type(type_id, declare) => (type_id, declare),
        };
        if let Some(&id) = self.by_type[role as usize].get(&type_id) {
            return self.relist(id);
        }
        let declaration = declare();
        assert!(declaration.rust_type() == Some(type_id), "a type must give its own declaration");
        self.add(role, declaration)
    }

    pub fn of<T: 'static>(&mut self, role: Role, declare: fn() -> Declaration) -> Result<ComponentId> {
        self.resolve(role, Reference::Type(TypeId::of::<T>(), declare))
    }

    pub fn relist(&mut self, id: ComponentId) -> Result<ComponentId> {
        if !self[id].listed {
            self.check_free(self[id].role, &self[id].key, &self[id].declaration)?;
            self.infos[id.index()].listed = true;
        }
        Ok(id)
    }

    fn check_free(&self, role: Role, key: &str, declaration: &Declaration) -> Result<()> {
        self.by_key(role, key).map_or(Ok(()), |_| Err(declaration.invalid("another type has that name")))
    }

    pub fn add(&mut self, role: Role, declaration: Declaration) -> Result<ComponentId> {
        let (rules, name) = (&declaration.rules, &declaration.schema.name);
        let key = if rules.engine { format!("oriel.{name}") } else { name.clone() };
        self.check_free(role, &key, &declaration)?;
        // A plugin that starts again gets back its old id, so that the registry does not grow.
        let same = |old: &Declaration| {
            old.rust_type() == declaration.rust_type() && old.schema == declaration.schema && old.rules == *rules
        };
        let old = self.namesakes(role, &key).find(|&id| same(&self[id].declaration));
        if let Some(old) = old {
            return self.relist(old);
        }
        if rules.sparse && !declaration.slots.is_empty() {
            return Err(declaration.invalid("a sparse component is a tag, and has no fields"));
        }
        if rules.cascade && rules.list.is_none() {
            return Err(declaration.invalid("only a relationship can cascade"));
        }
        let list = rules.list.map(|list| self.resolve(role, list)).transpose()?;
        if let Some(list) = list {
            self.check_relationship(&declaration, &self[list])?;
        }
        let (id, declaration) = (ComponentId(self.infos.len() as u32), Arc::new(declaration));
        let requires = Vec::new();
        self.infos.push(Info {
            declaration: declaration.clone(),
            role,
            key,
            listed: true,
            bundled: false,
            requires,
            list,
            list_of: None,
        });
        self.by_type[role as usize].extend(declaration.rust_type().map(|type_id| (type_id, id)));
        // It is registered before what it requires, so two components may require each other.
        match declaration.rules.requires.iter().map(|&other| self.requirement(&declaration, other)).collect() {
            Ok(requires) => self.infos[id.index()].requires = requires,
            Err(error) => {
                self.infos[id.index()].listed = false;
                self.by_type[role as usize].retain(|_, other| *other != id);
                return Err(error);
            }
        }
        if let Some(list) = list {
            self.infos[list.index()].list_of = Some(id);
        }
        self.sorted.insert(self.place(role, &self[id].key), id);
        self.relations = self.by_role_and_name().filter(|&id| self[id].list.is_some()).collect();
        self.tags.extend(declaration.rules.sparse.then_some(id));
        Ok(id)
    }

    fn requirement(&mut self, of: &Declaration, other: Reference) -> Result<ComponentId> {
        let id = self.resolve(Role::Component, other)?;
        if self[id].is_read_only() {
            return Err(of.invalid("a relationship has no default, so it cannot be required"));
        }
        Ok(id)
    }

    fn check_relationship(&self, source: &Declaration, list: &Info) -> Result<()> {
        if source.first_field::<Entity>().is_none() {
            return Err(source.invalid("the first field of a relationship is an `Entity`"));
        }
        if list.bundled {
            return Err(source.invalid("its list has been inserted by hand; only the relationship may fill it"));
        }
        let rules = &list.declaration.rules;
        let bare = rules.limit.is_none() && rules.requires.is_empty() && !list.is_read_only();
        if list.declaration.first_field::<Vec<Entity>>().is_none() || !bare {
            return Err(source.invalid("a relationship needs its own list: a `Vec<Entity>`, with no rules"));
        }
        Ok(())
    }
}
