//! The derives for components, resources, events and labels.
//!
//! Internal to Oriel: games use the `oriel` crate. A derive only describes its type, as data; all behaviour is in
//! `oriel-ecs`, so little code is generated for each type.

mod label;
mod record;

use std::{env, fs, path::Path};

use proc_macro::TokenStream;
use quote::quote;
use syn::{DeriveInput, Error, parse_macro_input};

/// Makes a struct a component, with a schema made from its fields, its `Default` and its doc comments.
///
/// - On the struct: `#[component(requires(A, B), builders, sparse, limit = 1, relationship(List), cascade)]`.
/// - On a field: `#[field(unit = "m", min = 0, max = 1, derived)]`.
#[proc_macro_derive(Component, attributes(component, field))]
pub fn component(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    record::derive(&input, record::Role::Component).unwrap_or_else(Error::into_compile_error).into()
}

/// Makes a struct a resource that is part of the state hash and of snapshots. Takes `#[resource(builders)]`, and
/// `#[field(..)]` as components do.
#[proc_macro_derive(Resource, attributes(resource, component, field))]
pub fn resource(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    record::derive(&input, record::Role::Resource).unwrap_or_else(Error::into_compile_error).into()
}

/// Makes a struct an event. Takes `#[event(builders)]`, and `#[field(..)]` as components do.
#[proc_macro_derive(Event, attributes(event, field))]
pub fn event(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    record::derive(&input, record::Role::Event).unwrap_or_else(Error::into_compile_error).into()
}

/// Lets an enum without fields be a field, or a game state. Its labels are its variants in camelCase.
#[proc_macro_derive(Label)]
pub fn label(input: TokenStream) -> TokenStream {
    label::derive(&parse_macro_input!(input as DeriveInput)).unwrap_or_else(Error::into_compile_error).into()
}

/// The crate in which a derive is used.
struct Site {
    /// How that crate reaches `oriel_ecs`.
    ecs: proc_macro2::TokenStream,
    /// Whether it is part of the engine, whose names a game may shadow.
    engine: bool,
}

impl Site {
    fn find() -> Self {
        let folder = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
        let manifest = fs::read_to_string(Path::new(&folder).join("Cargo.toml")).unwrap_or_default();
        let direct = manifest.lines().any(|line| line.starts_with("oriel-ecs") || line == "name = \"oriel-ecs\"");
        let ecs = if direct { quote!(::oriel_ecs) } else { quote!(::oriel::__private::ecs) };
        Self { ecs, engine: direct && env::var("CARGO_CRATE_NAME").is_ok_and(|name| name.starts_with("oriel")) }
    }
}
