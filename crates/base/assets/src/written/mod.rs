//! What people write, and how it becomes assets. It is here, not in the cooker, because a running game reads packs.

pub mod graph;
mod json;
pub mod material;
mod node;
mod parameters;
pub mod scene;
mod shape;

pub use self::{
    json::{Cursor, text},
    node::{Content, Node, Plain},
};
