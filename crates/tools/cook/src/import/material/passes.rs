//! A material's `passes`: render state, and shaders with the files that they import.

use std::path::Path;

use oriel_assets::{
    material::{Compare, Cull, Declaration, Pass, Program, Resolved, Stencil, StencilOperation},
    written::{material::ALPHA_MODES, text},
};
use oriel_core::{Code, Result, at_most};
use oriel_shade::File;

use crate::{
    Node, files,
    import::{Import, malformed, missing},
    references::{locate, named_file},
};

const FIELDS: &[&str] =
    &["shader", "reach", "order", "blend", "cull", "depth", "stencil", "colorWrite", "unlit", "shadow"];

pub const CULLS: &[(&str, Cull)] = &[("back", Cull::Back), ("front", Cull::Front), ("none", Cull::None)];

pub const TESTS: &[(&str, Compare)] = &[
    ("never", Compare::Never),
    ("less", Compare::Less),
    ("equal", Compare::Equal),
    ("less-equal", Compare::LessEqual),
    ("greater", Compare::Greater),
    ("not-equal", Compare::NotEqual),
    ("greater-equal", Compare::GreaterEqual),
    ("always", Compare::Always),
];

pub const OPERATIONS: &[(&str, StencilOperation)] = &[
    ("keep", StencilOperation::Keep),
    ("zero", StencilOperation::Zero),
    ("replace", StencilOperation::Replace),
    ("invert", StencilOperation::Invert),
    ("increment", StencilOperation::Increment),
    ("decrement", StencilOperation::Decrement),
    ("increment-wrap", StencilOperation::IncrementWrap),
    ("decrement-wrap", StencilOperation::DecrementWrap),
];

/// What a file says of its passes. A root has no `parent`.
pub fn read(import: &mut Import, file: &Node, root: &Declaration, parent: Option<&Resolved>) -> Result<Vec<Pass>> {
    let Some(all) = (if parent.is_some() { file.get("passes") } else { Some(file.need("passes")?) }) else {
        return Ok(Vec::new());
    };
    at_most("passes", all.members()?.len(), Pass::MOST).map_err(|error| all.blame(error))?;
    let passes = all.members()?.iter().map(|node| {
        node.only(node.key(), FIELDS)?;
        match parent {
            _ if node.key().is_empty() => return Err(node.invalid("a pass with a name")),
            Some(parent) => parent.find_pass(node.key()).map(drop).map_err(|error| {
                let hint =
                    format!("{}; a file with `parameters`, even `{{}}`, is a root and names its own", error.hint);
                node.blame(error.with_hint(hint))
            })?,
            None => node.need("shader").map(drop)?,
        }
        let program = node.get("shader").map(|name| program(import, name, root).map_err(|error| name.blame(error)));
        Ok(Pass { program: program.transpose()?.map(Into::into), ..state(node)? })
    });
    passes.collect()
}

fn state(node: &Node) -> Result<Pass> {
    let depth = node.get("depth");
    depth.map(|depth| depth.only("depth", &["test", "write", "bias"])).transpose()?;
    let of_depth = |key| depth.and_then(|depth| depth.get(key));
    Ok(Pass {
        name: node.key().into(),
        program: None,
        reach: node.get("reach").map(|reach| reach.within(0.0..=1e6)).transpose()?,
        order: node.optional("order")?,
        blend: node.get("blend").map(|blend| blend.choice(ALPHA_MODES)).transpose()?,
        cull: node.get("cull").map(|cull| cull.choice(CULLS)).transpose()?,
        depth_test: of_depth("test").map(|test| test.choice(TESTS)).transpose()?,
        depth_write: of_depth("write").map(Node::read).transpose()?,
        depth_bias: of_depth("bias").map(|bias| bias.within(-1024..=1024)).transpose()?,
        color_write: node.optional("colorWrite")?,
        stencil: node.get("stencil").map(stencil).transpose()?,
        unlit: node.optional("unlit")?,
        shadow: node.optional("shadow")?,
    })
}

fn stencil(node: &Node) -> Result<Stencil> {
    node.only("stencil", &["reference", "compare", "pass", "fail", "depthFail", "readMask", "writeMask"])?;
    let byte = |key, default| node.get(key).map_or(Ok(default), |it| it.within(0..=255_u32).map(|byte| byte as u8));
    let operation = |key| node.get(key).map_or(Ok(StencilOperation::Keep), |it| it.choice(OPERATIONS));
    Ok(Stencil {
        reference: byte("reference", 0)?,
        compare: node.get("compare").map_or(Ok(Compare::Always), |it| it.choice(TESTS))?,
        pass: operation("pass")?,
        fail: operation("fail")?,
        depth_fail: operation("depthFail")?,
        read_mask: byte("readMask", 255)?,
        write_mask: byte("writeMask", 255)?,
    })
}

fn program(import: &mut Import, name: &Node, root: &Declaration) -> Result<Program> {
    oriel_shade::compile(root, &path_of(import, name.read()?)?, &mut |path| wgsl(import, path))
}

/// Like an asset, a shader is named by its path from `assets/`, or else from the file that names it.
pub fn path_of(import: &mut Import, name: &str) -> Result<String> {
    let source = import.source;
    let from_root = files::relative(source.folder(), &named_file(&source.root, name));
    let is_there = match import.read(&from_root) {
        Err(error) if error.code == Code::ReferenceOutside => false,
        found => found?.is_some(),
    };
    Ok(if is_there { from_root } else { name.into() })
}

pub fn wgsl(import: &mut Import, path: &str) -> Result<File> {
    let source = import.source;
    let (bytes, file) = import.read(path)?.zip(locate(source, path)?).ok_or_else(|| missing(path))?;
    let name = match &source.project {
        Some(project) if project.join(&source.shown) == source.file => files::relative(project, &file),
        _ => Path::new(&source.shown).with_file_name(files::relative(source.folder(), &file)).display().to_string(),
    };
    match text(&bytes) {
        (_, true) => Err(malformed("WGSL", "these bytes are not UTF-8 text").in_file(name)),
        (text, false) => Ok(File { name, text: text.into() }),
    }
}
