//! `oriel tape`. These need only the file, so a session offers the same operations.

use std::path::{Path, PathBuf};

use oriel_core::{Result, Value, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, fill};
use oriel_native::write_png;
use oriel_render::Picture;
use oriel_tape::{Decoded, Image, Tape};

use crate::{files, table};

const PLACE: Kind = Kind::Whole(0, u32::MAX as u64);

fn tape() -> Parameter {
    Parameter::positional("TAPE", Kind::Path).required()
}

arguments!(Summary {
    /// A file that `capture` wrote.
    tape: PathBuf = tape(),
    /// Lists this pass's works.
    pass: Option<usize> = Parameter::option("N", PLACE),
    /// Lists every run of a pass, and not only its last.
    all: bool = Parameter::flag(),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", PLACE),
});

arguments!(Inspect {
    /// A file that `capture` wrote.
    tape: PathBuf = tape(),
    /// The work's number.
    work: usize = Parameter::positional("WORK", PLACE).required(),
    /// Gives only this part of a uniform or storage buffer, such as `view.suns.0`.
    value: Option<String> = Parameter::option("PATH", Kind::Text),
    /// The `next` of the page before, if that is a list.
    cursor: usize = Parameter::option("CURSOR", PLACE),
    /// Saves a picture of its first target.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
    /// The texture to save instead.
    texture: Option<usize> = Parameter::option("N", PLACE),
    /// Saves its WGSL.
    shader: Option<PathBuf> = Parameter::option("FILE", Kind::Path),
});

arguments!(Pixel {
    /// A file that `capture` wrote.
    tape: PathBuf = tape(),
    /// Pixels from the left.
    x: u32 = Parameter::positional("X", PLACE).required(),
    /// Pixels from the top.
    y: u32 = Parameter::positional("Y", PLACE).required(),
    /// Looks at this texture, and not at all those of the picture's size.
    texture: Option<usize> = Parameter::option("N", PLACE),
    /// Looks at every run of a pass, and not only its last.
    all: bool = Parameter::flag(),
    /// The `next` of the page before.
    cursor: usize = Parameter::option("CURSOR", PLACE),
});

arguments!(Replay {
    /// A file that `capture` wrote.
    tape: PathBuf = tape(),
    /// Saves its picture.
    out: Option<PathBuf> = Parameter::option("PNG", Kind::Path),
});

pub fn operations<C: 'static>() -> Vec<Operation<C>> {
    vec![
        Operation::new("tape summary", "Lists a tape's passes, or one pass's works.", summary)
            .with_description(
                "The reply counts its `works`, which are its `draws`, `dispatches` and `copies`, and says what was `leftOut`.",
            )
            .with_example("oriel tape summary frame.tape"),
        Operation::new("tape inspect", "Replays a tape as far as one work, and describes that.", inspect)
            .with_description("The reply has its `pipeline`, `call`, `bindings`, decoded `uniforms`, and `targets` after it.")
            .with_example("oriel tape inspect frame.tape 41 --out after.png"),
        Operation::new("tape pixel", "Lists the works of a tape that changed a pixel.", pixel)
            .with_description("An item has the `work`, the `texture`, and its values `before` and `after`.")
            .with_example("oriel tape pixel frame.tape 640 360"),
        Operation::new("tape replay", "Runs a tape on a fresh device.", replay)
            .with_description("The reply has the `picture`'s path, and its `difference` from the one that was recorded.")
            .with_example("oriel tape replay frame.tape --out again.png"),
    ]
}

fn summary<C>(_: &C, Summary { tape, pass, all, cursor }: Summary) -> Result<Reply> {
    let head = Tape::open(&tape)?.head;
    let items = pass.map_or_else(|| Ok(head.pass_items(all)), |pass| head.work_items(pass))?;
    Ok(table::reply(table::paged(head.summary(), items, cursor)))
}

fn inspect<C>(_: &C, asked: Inspect) -> Result<Reply> {
    let tape = Tape::open(&asked.tape)?;
    let inspection = tape.inspect(asked.work)?;
    let mut reply = if asked.value.is_some() { inspection.title() } else { inspection.report()? };
    match asked.value.map(|path| inspection.value(&path, asked.cursor)).transpose()? {
        Some(Decoded::One(value)) => reply["value"] = value,
        Some(Decoded::Many(length, items)) => {
            let (items, _) = fill(items.into_iter(), usize::MAX);
            let next = Some(asked.cursor + items.len()).filter(|next| *next < length);
            (reply["length"], reply["items"], reply["next"]) = (length.into(), items.into(), next.into());
        }
        None => {}
    }
    if let Some(out) = asked.out {
        reply["picture"] = save(&out, inspection.image(asked.texture)?)?;
    }
    if let Some(file) = asked.shader {
        files::write(&file, inspection.wgsl()?)?;
        reply["shader"] = files::absolute(&file)?.to_string_lossy().into();
    }
    Ok(Reply::of(reply))
}

fn pixel<C>(_: &C, Pixel { tape, x, y, texture, all, cursor }: Pixel) -> Result<Reply> {
    let (reply, items) = Tape::open(&tape)?.pixel([x, y], texture, all)?;
    Ok(table::reply(table::paged(reply, items, cursor)))
}

fn replay<C>(_: &C, Replay { tape, out }: Replay) -> Result<Reply> {
    let (mut reply, image) = Tape::open(&tape)?.replay()?;
    reply["picture"] = json!(out.map(|out| save(&out, image)).transpose()?);
    Ok(Reply::of(reply))
}

fn save(out: &Path, Image { size: [width, height], rgba }: Image) -> Result<Value> {
    write_png(out, &Picture::from_premultiplied(width, height, rgba))?;
    Ok(files::absolute(out)?.to_string_lossy().into())
}
