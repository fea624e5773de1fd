//! Puts a view's finished picture in its viewport, and a whole picture on a display of another gamut.
//!
//! Invariant: a view replaces what is in its viewport, unless an earlier view is there: then it is laid over that.

use oriel_frame::channels::View;
use oriel_gpu::{Binding, BlendState, Buffer, Shader, Target, Texture};

use super::{covering, paint};
use crate::graph::Graph;

const SHADER: Shader = shader!("present": "../shaders/view.wgsl", "../shaders/srgb.wgsl", "present.wgsl");
const GAMUT: Shader = shader!("gamut": "../shaders/srgb.wgsl", "gamut.wgsl");

/// What a picture is put on, in the order of the shader's variants.
#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    /// Encoded and premultiplied, as the picture is.
    Display,
    /// A target of display colour, with straight alpha.
    Color,
    /// A target of light, with straight alpha. The picture is light too.
    Light,
}

/// A view's picture, and where it goes.
pub struct Placed<'a> {
    pub view: &'a View,
    pub uniform: &'a Buffer,
    pub picture: &'a Texture,
    pub rect: [u32; 4],
    pub is_over: bool,
}

pub fn present(graph: &mut Graph, placed: &Placed, ground: Ground, to: &Target) {
    let is_flipped = placed.view.opening.is_some_and(|opening| opening.flipped);
    let fragment = SHADER.entry("present").variant(ground as u32 * 2 + u32::from(is_flipped));
    let over =
        if ground == Ground::Display { BlendState::PREMULTIPLIED_ALPHA_BLENDING } else { BlendState::ALPHA_BLENDING };
    let bindings = vec![Binding::Uniform(placed.uniform.clone()), Binding::Texture(placed.picture.clone())];
    let draws = covering(graph, fragment, bindings, to, placed.is_over.then_some(over));
    graph.render("present", Some(to), None, draws);
    graph.within(placed.rect);
}

/// Shows a picture, whose colours may lie outside sRGB, on a display of sRGB or of Display-P3.
pub fn gamut(graph: &mut Graph, picture: &Texture, is_p3: bool, display: &Target) {
    let fragment = GAMUT.entry("gamut").variant(is_p3.into());
    paint(graph, "gamut", fragment, vec![Binding::Texture(picture.clone())], display, None);
}
