//! Checks a frame that came from a file.
//!
//! Invariant: in a frame that passes, every place and span is in range and every size is within limits. What is left to
//! go wrong, a device refuses.

use super::{Binding, Call, Command, Contents, Frame, Pass, Pipeline, Span, Texture, View, Work};
use crate::LIMITS;

/// The most bytes in all of a frame's buffers and textures, and the most works that it runs.
const MOST_MEMORY: u64 = 16 << 30;
const MOST_WORKS: usize = 1 << 22;

type Checked<T = ()> = Result<T, String>;

fn at<'a, T>(list: &'a [T], place: usize, what: &str) -> Checked<&'a T> {
    list.get(place).ok_or_else(|| format!("it names {what} {place}, but has {}", list.len()))
}

fn ensure(holds: bool, reason: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(reason()) }
}

impl Frame {
    /// Says what is wrong with it, if anything is.
    pub fn check(&self) -> Checked {
        let mut memory = 0;
        for buffer in &self.buffers {
            ensure(buffer.size <= LIMITS.max_buffer_size, || format!("the buffer `{}` is too large", buffer.name))?;
            self.contents(buffer.contents, buffer.size)?;
            memory += buffer.size;
        }
        for texture in &self.textures {
            ensure(is_possible(texture), || format!("the texture `{}` has an impossible shape", texture.name))?;
            self.contents(texture.contents, texture.bytes())?;
            let counts = [texture.size[0], texture.size[1], texture.layers, texture.samples];
            memory += texture.bytes().max(counts.into_iter().map(u64::from).product());
        }
        ensure(memory <= MOST_MEMORY, || format!("it needs {memory} bytes, and {MOST_MEMORY} is the most"))?;
        for stage in self.pipelines.iter().flat_map(Pipeline::stages) {
            at(&self.shaders, stage.shader, "shader")?;
        }
        for binding in self.groups.iter().flat_map(|group| &group.bindings) {
            match binding {
                Binding::Uniform(buffer) | Binding::Read(buffer) | Binding::Write(buffer) => {
                    self.holds(*buffer, 0, 0)?
                }
                Binding::Texture(view, _) | Binding::Store(view) => self.view(view)?,
                Binding::Sampler(_) => {}
            }
        }
        self.passes.iter().try_for_each(|pass| self.pass(pass))?;
        let works = self.commands.iter().map(|command| self.command(command)).sum::<Checked<usize>>()?;
        ensure(works <= MOST_WORKS, || format!("it has {works} works, and {MOST_WORKS} is the most"))?;
        let Some((texture, contents)) = self.picture else { return Ok(()) };
        let texture = at(&self.textures, texture, "texture")?;
        let is_plain = texture.format.0.block_copy_size(None) == Some(4) && texture.format.0.components() == 4;
        ensure(is_plain, || "its picture is not of four bytes a pixel".into())?;
        self.contents(contents, texture.bytes())
    }

    fn contents(&self, contents: Contents, bytes: u64) -> Checked {
        let Contents::Kept(span) = contents else { return Ok(()) };
        ensure(span.bytes == bytes, || format!("it has {} bytes for something of {bytes}", span.bytes))?;
        self.span(span)
    }

    fn span(&self, Span { at, bytes }: Span) -> Checked {
        ensure(at.saturating_add(bytes) <= self.bytes, || format!("it names bytes from {at} that it does not have"))
    }

    fn holds(&self, buffer: usize, offset: u64, bytes: u64) -> Checked {
        let buffer = at(&self.buffers, buffer, "buffer")?;
        ensure(offset.saturating_add(bytes) <= buffer.size, || format!("it reaches past the buffer `{}`", buffer.name))
    }

    fn view(&self, View { texture, part, .. }: &View) -> Checked {
        let texture = at(&self.textures, *texture, "texture")?;
        let fits = |first: u32, count: Option<u32>, all| first < all && count.unwrap_or(1) <= all - first;
        let is_inside = fits(part.level, part.levels, texture.levels) && fits(part.layer, part.layers, texture.layers);
        ensure(is_inside, || format!("it reaches past the texture `{}`", texture.name))
    }

    fn pass(&self, pass: &Pass) -> Checked {
        if let Pass::Copy { from, to, at: [x, y, layer] } = *pass {
            let (from, to) = (at(&self.textures, from, "texture")?, at(&self.textures, to, "texture")?);
            let fits = x.saturating_add(from.size[0]) <= to.size[0] && y.saturating_add(from.size[1]) <= to.size[1];
            ensure(fits && layer < to.layers, || format!("it copies past the texture `{}`", to.name))?;
        }
        pass.targets().try_for_each(|target| self.view(&target.view))?;
        pass.works().iter().try_for_each(|work| self.work(work, matches!(pass, Pass::Compute { .. })))
    }

    fn work(&self, work: &Work, is_compute: bool) -> Checked {
        let is_kernel = matches!(at(&self.pipelines, work.pipeline, "pipeline")?, Pipeline::Compute(_));
        ensure(work.groups.len() <= LIMITS.max_bind_groups as usize, || "a work has too many groups".into())?;
        work.groups.iter().try_for_each(|&group| at(&self.groups, group, "group").map(drop))?;
        work.vertices.iter().try_for_each(|&(buffer, offset)| self.holds(buffer, offset, 0))?;
        work.indices.map_or(Ok(()), |buffer| self.holds(buffer, 0, 0))?;
        let fits = match work.call {
            Call::Dispatch(_) => is_compute,
            Call::Draw { count, instances, first, first_instance, .. } => {
                !is_compute && first.checked_add(count).and(first_instance.checked_add(instances)).is_some()
            }
            Call::Indirect { buffer, offset } => {
                let words = if is_compute { 3 } else { 4 + u64::from(work.indices.is_some()) };
                self.holds(buffer, offset, words * 4).map(|()| true)?
            }
        };
        ensure(fits && is_kernel == is_compute, || "a work does not fit its pass".into())
    }

    /// Also counts its works, and its passes as one more each.
    fn command(&self, command: &Command) -> Checked<usize> {
        match *command {
            Command::Write { buffer, offset, bytes } => {
                self.span(bytes).and(self.holds(buffer, offset, bytes.bytes))?
            }
            Command::Fill { texture, contents } => {
                self.contents(contents, at(&self.textures, texture, "texture")?.bytes())?
            }
            Command::Submit(ref passes) => {
                return passes.iter().map(|&pass| Ok(at(&self.passes, pass, "pass")?.count() + 1)).sum();
            }
        }
        Ok(0)
    }
}

fn is_possible(texture: &Texture) -> bool {
    let (side, layers) = match texture.volume {
        true => (LIMITS.max_texture_dimension_3d, LIMITS.max_texture_dimension_3d),
        false => (LIMITS.max_texture_dimension_2d, LIMITS.max_texture_array_layers),
    };
    texture.size.iter().all(|length| (1..=side).contains(length))
        && (1..=layers).contains(&texture.layers)
        && (1..=side.ilog2() + 1).contains(&texture.levels)
        && [1, 4].contains(&texture.samples)
}
