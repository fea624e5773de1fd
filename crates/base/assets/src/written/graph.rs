//! An animation graph, in a file or in a pack.
//!
//! Invariant: every name of a state, a parameter or a clip is looked up here, so a wrong one is reported at its line.

use oriel_core::{Asset, Handle, Result, Value, codes, math::Vec2};

use super::{Node, scene::Find};
use crate::{
    AnimationClip, Marker,
    graph::{Amount, AnimationGraph, Condition, Layer, Parameter, State, Transition},
};

/// The members of a graph.
pub const FIELDS: &[&str] = &["parameters", "states", "start", "transitions", "layers"];
const MOST_LAYERS: usize = 16;
const MOST_NAMES: usize = 1024;
const MOST_BLENDED: usize = 64;
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<=", [true, true, false]),
    (">=", [false, true, true]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    (">", [false, false, true]),
];

/// Reads an object with [`FIELDS`]. It is its own first layer.
pub fn read(root: &Node, find: Find) -> Result<AnimationGraph> {
    let written = root.get("parameters").map_or(Ok(&[][..]), Node::members)?;
    let parameters = at_most(root, "parameters", written, MOST_NAMES)?.iter().map(parameter).collect::<Result<_>>()?;
    let mut graph = AnimationGraph { parameters, layers: Vec::new() };
    let upper = at_most(root, "layers", root.list("layers")?, MOST_LAYERS)?;
    upper.iter().try_for_each(|it| it.only("layer", &["mask", "weight", "states", "start", "transitions"]))?;
    for node in [root].into_iter().chain(upper) {
        let layer = layer(node, &graph, find)?;
        graph.layers.push(layer);
    }
    Ok(graph)
}

/// An object's `events`, each a `name` with a number under `key` from 0 to `end`.
pub fn markers(owner: &Node, key: &str, end: f32) -> Result<Vec<Marker>> {
    let marker = |node: &Node| {
        node.only("event", &["name", key])?;
        Ok(Marker { name: node.need("name")?.read::<&str>()?.into(), time: node.need(key)?.within(0.0..=end)? })
    };
    at_most(owner, "events", owner.list("events")?, MOST_NAMES)?.iter().map(marker).collect()
}

fn at_most<'a>(owner: &Node, what: &str, nodes: &'a [Node], limit: usize) -> Result<&'a [Node]> {
    let error = codes::LimitExceeded { what: what.into(), found: nodes.len() as u64, limit: limit as u64 };
    if nodes.len() > limit { Err(owner.blame(error)) } else { Ok(nodes) }
}

fn parameter(node: &Node) -> Result<Parameter> {
    let (default, is_trigger) = match node.scalar() {
        Some(Value::Bool(flag)) => (f32::from(*flag), false),
        Some(Value::Number(_)) => (node.read()?, false),
        Some(Value::String(word)) if word == "trigger" => (0.0, true),
        _ => return Err(node.invalid("a number, true, false or \"trigger\"")),
    };
    Ok(Parameter { name: node.key().into(), default, is_trigger })
}

/// The position of `name`, which was written in `node`, among `real`.
fn position<'a>(node: &Node, what: &str, name: &str, real: impl Iterator<Item = &'a str> + Clone) -> Result<u32> {
    let found = real.clone().position(|it| it == name).map(|at| at as u32);
    found.ok_or_else(|| node.invalid(&format!("the name of {what}")).with_nearest(name, real))
}

fn parameter_at(node: &Node, name: &str, graph: &AnimationGraph) -> Result<u32> {
    position(node, "one of the `parameters`", name, graph.parameters.iter().map(|it| it.name.as_str()))
}

fn amount(node: Option<&Node>, default: f32, graph: &AnimationGraph) -> Result<Amount> {
    let Some(node) = node else { return Ok(Amount::Fixed(default)) };
    match node.scalar() {
        Some(Value::String(name)) => parameter_at(node, name, graph).map(Amount::Parameter),
        _ => node.read().map(Amount::Fixed),
    }
}

/// A list's items, or else the value itself.
fn one_or_many(node: Option<&Node>) -> &[Node] {
    node.map_or(&[], |node| node.items().unwrap_or(std::slice::from_ref(node)))
}

fn layer(node: &Node, graph: &AnimationGraph, find: Find) -> Result<Layer> {
    let written = at_most(node, "states in a layer", node.need("states")?.members()?, MOST_NAMES)?;
    if written.is_empty() {
        return Err(node.need("states")?.invalid("at least one state"));
    }
    if let Some(repeat) = written.iter().find(|it| graph.states().any(|state| state.name == it.key())) {
        return Err(repeat.invalid("a state whose name no other layer has"));
    }
    let state_at = |name: &Node| position(name, "a state of this layer", name.read()?, written.iter().map(Node::key));
    let transition = |node: &Node| {
        node.only("transition", &["from", "to", "when", "after", "fade"])?;
        let number = |key, default: f32| node.get(key).map_or(Ok(default), |it| it.within(0.0..=1e6));
        Ok(Transition {
            from: one_or_many(node.get("from")).iter().map(state_at).collect::<Result<_>>()?,
            to: state_at(node.need("to")?)?,
            when: one_or_many(node.get("when")).iter().map(|it| condition(it, graph)).collect::<Result<_>>()?,
            // With nothing to wait for, it waits for the state's end.
            after: number("after", f32::from(node.get("when").is_none()))?,
            fade: number("fade", 0.2)?,
        })
    };
    let transitions = at_most(node, "transitions in a layer", node.list("transitions")?, MOST_NAMES * 4)?;
    let mask = at_most(node, "joints in a mask", one_or_many(node.get("mask")), MOST_NAMES)?;
    Ok(Layer {
        mask: mask.iter().map(|it| it.read::<&str>().map(String::from)).collect::<Result<_>>()?,
        weight: amount(node.get("weight"), 1.0, graph)?,
        states: written.iter().map(|it| state(it, graph, find)).collect::<Result<_>>()?,
        start: node.get("start").map_or(Ok(0), state_at)?,
        transitions: transitions.iter().map(transition).collect::<Result<_>>()?,
    })
}

fn state(node: &Node, graph: &AnimationGraph, find: Find) -> Result<State> {
    let mut clip = |name: &Node| find(name.read()?, AnimationClip::KIND, &name.place()).map(Handle::new);
    let (axes, mut clips) = (one_or_many(node.get("blend")), Vec::new());
    if node.get("blend").or(node.get("clips")).is_some() {
        node.only("blend", &["blend", "clips", "speed", "loop", "events"])?;
        if !(1..=2).contains(&axes.len()) {
            return Err(node.need("blend")?.invalid("one parameter, or a list of two"));
        }
        for item in at_most(node, "clips in a blend", node.need("clips")?.items()?, MOST_BLENDED)? {
            item.only("clip of a blend", &["clip", "at"])?;
            let at = item.need("at")?;
            let place = if axes.len() == 1 { Vec2::new(at.read()?, 0.0) } else { at.read::<[f32; 2]>()?.into() };
            if clips.iter().any(|&(_, other)| other == place) {
                return Err(at.invalid("a place that no other clip of the blend has"));
            }
            clips.push((clip(item.need("clip")?)?, place));
        }
    } else {
        node.only("state", &["clip", "speed", "loop", "events"])?;
        clips.extend(node.get("clip").map(clip).transpose()?.map(|clip| (clip, Vec2::ZERO)));
    }
    Ok(State {
        name: node.key().into(),
        clips,
        axes: [amount(axes.first(), 0.0, graph)?, amount(axes.get(1), 0.0, graph)?],
        speed: amount(node.get("speed"), 1.0, graph)?,
        looping: node.or("loop", true)?,
        markers: markers(node, "at", 1.0)?,
    })
}

/// `NAME`, `!NAME`, or `NAME > 0.5` with any comparison.
fn condition(node: &Node, graph: &AnimationGraph) -> Result<Condition> {
    let text = node.read::<&str>()?.trim();
    let compared = COMPARISONS.iter().find_map(|&(sign, holds)| Some((text.split_once(sign)?, holds)));
    let ((name, number), holds) = compared.unwrap_or(match text.strip_prefix('!') {
        Some(name) => ((name, "0"), [false, true, false]),
        None => ((text, "0"), [true, false, true]),
    });
    let value = number.trim().parse().ok().filter(|value: &f32| value.is_finite());
    let value = value.ok_or_else(|| node.invalid("a test such as `jump`, `!grounded` or `speed > 0.1`"))?;
    Ok(Condition { parameter: parameter_at(node, name.trim(), graph)?, holds, value })
}
