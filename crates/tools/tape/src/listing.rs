//! What a tape holds, without running it.
//!
//! Invariant: passes and works are numbered in the order of running, whichever of them are listed.

use oriel_core::{Result, Value, json};
use oriel_gpu::tape::{Binding, Call, Command, Contents, Name, Pass, View, Work};

use crate::{Head, out_of_range};

/// The most that are named of the things that were left out.
const MOST_NAMED: usize = 32;

/// One running of a pass.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub number: usize,
    pub pass: &'a Pass,
    /// The place of its submission among the commands.
    pub command: usize,
    /// The number of its first work.
    pub first: usize,
    /// How many submissions have this pass, and whether this is the last of those.
    pub times: usize,
    pub is_last: bool,
}

/// One level, and some layers, of a texture that is written.
#[derive(Clone, Copy, PartialEq)]
pub struct Written {
    pub texture: usize,
    pub level: u32,
    pub layers: [u32; 2],
}

impl Run<'_> {
    pub fn kind_of_work(&self) -> &'static str {
        match self.pass {
            Pass::Compute { .. } => "dispatch",
            Pass::Render { .. } => "draw",
            Pass::Copy { .. } => "copy",
        }
    }

    fn kind(&self) -> &'static str {
        match self.pass {
            Pass::Compute { .. } => "compute",
            Pass::Render { .. } => "render",
            Pass::Copy { .. } => "copy",
        }
    }
}

impl Head {
    pub(crate) fn runs(&self) -> Vec<Run<'_>> {
        let (mut all, mut first) = (Vec::new(), 0);
        // For each pass, how many submissions have it, and the last.
        let mut seen = vec![(0, None); self.frame.passes.len()];
        for (command, submitted) in self.frame.commands.iter().enumerate() {
            let Command::Submit(passes) = submitted else { continue };
            for &place in passes {
                seen[place] = (seen[place].0 + usize::from(seen[place].1 != Some(command)), Some(command));
                all.push((place, command, first));
                first += self.frame.passes[place].count();
            }
        }
        let run = |(number, (place, command, first)): (usize, (usize, usize, usize))| {
            let ((times, last), pass) = (seen[place], &self.frame.passes[place]);
            Run { number, pass, command, first, times, is_last: last == Some(command) }
        };
        all.into_iter().enumerate().map(run).collect()
    }

    /// How many works it runs.
    pub fn works(&self) -> usize {
        self.runs().iter().map(|run| run.pass.count()).sum()
    }

    /// Adds to a reply what a replay lacks: `leftOut` names the first of them.
    pub fn tell_left_out(&self, reply: &mut Value) {
        let buffers = self.frame.buffers.iter().enumerate().map(|(place, it)| ("buffer", place, &it.name, it.contents));
        let filled = self.frame.commands.iter().filter_map(|command| match *command {
            Command::Fill { texture, contents } => Some((texture, contents)),
            _ => None,
        });
        let textures = self.frame.textures.iter().map(|texture| texture.contents).enumerate().chain(filled);
        let textures = textures.map(|(place, contents)| ("texture", place, &self.frame.textures[place].name, contents));
        let mut all: Vec<_> =
            buffers.chain(textures).filter(|it| matches!(it.3, Contents::TooLarge | Contents::Unreadable)).collect();
        reply["leftOutCount"] = all.len().into();
        all.truncate(MOST_NAMED);
        reply["leftOut"] =
            all.into_iter().map(|(kind, place, name, why)| json!({ kind: place, "name": name, "why": why })).collect();
    }

    /// Its counts, and where it came from.
    pub fn summary(&self) -> Value {
        let (runs, frame) = (self.runs(), &self.frame);
        let count = |kind| runs.iter().filter(|run| run.kind() == kind).map(|run| run.pass.count()).sum::<usize>();
        let mut summary = json!({
            "works": self.works(), "draws": count("render"), "dispatches": count("compute"), "copies": count("copy"),
            "passes": runs.len(), "buffers": frame.buffers.len(), "textures": frame.textures.len(),
            "pipelines": frame.pipelines.len(), "shaders": frame.shaders.len(), "bytes": frame.bytes,
            "size": frame.picture.map(|(texture, _)| frame.textures[texture].size),
            "tick": self.tick, "live": self.live, "host": self.host, "engine": self.engine, "adapter": frame.adapter,
        });
        self.tell_left_out(&mut summary);
        summary
    }

    /// An item for each pass at its last run, or at `all` of them.
    pub fn pass_items(&self, all: bool) -> Vec<Value> {
        let item = |run: Run| {
            json!({
                "pass": run.number, "name": run.pass.name(), "kind": run.kind(), "first": run.first,
                "works": run.pass.count(), "times": run.times, "writes": self.touched(run.pass, true),
            })
        };
        self.runs().into_iter().filter(|run| all || run.is_last).map(item).collect()
    }

    /// An item for each pass, with the names of what it reads and writes.
    pub fn graph_items(&self) -> Vec<Value> {
        let item = |run: Run| {
            let [reads, writes] = [false, true].map(|writes| self.touched(run.pass, writes));
            json!({ "name": run.pass.name(), "kind": run.kind(), "works": run.pass.count(), "reads": reads, "writes": writes })
        };
        self.runs().into_iter().map(item).collect()
    }

    /// An item for each work of one pass.
    pub fn work_items(&self, pass: usize) -> Result<Vec<Value>> {
        let runs = self.runs();
        let run = runs.get(pass).ok_or_else(|| out_of_range("pass", runs.len(), pass))?;
        let item = |nth: usize| {
            let (shader, call) = (self.shader_of(run.pass, nth), self.call_of(run.pass, nth));
            json!({ "work": run.first + nth, "kind": run.kind_of_work(), "shader": shader, "call": call })
        };
        Ok((0..run.pass.count()).map(item).collect())
    }

    /// The shader and entry point of a work's last stage.
    pub(crate) fn shader_of(&self, pass: &Pass, nth: usize) -> Option<String> {
        let stage = self.frame.pipelines[pass.works().get(nth)?.pipeline].stages().last()?;
        Some(format!("{}/{}", self.frame.shaders[stage.shader].name, oriel_shade::as_written(&stage.entry)))
    }

    pub(crate) fn call_of(&self, pass: &Pass, nth: usize) -> Value {
        if let Pass::Copy { from, to, at } = pass {
            return json!({ "from": from, "to": to, "at": at });
        }
        let work = &pass.works()[nth];
        match work.call {
            Call::Indirect { buffer, offset } => json!({ "indirect": { "buffer": buffer, "offset": offset } }),
            direct => counts(work, direct),
        }
    }

    pub(crate) fn bindings_of<'a>(&'a self, work: &'a Work) -> impl Iterator<Item = &'a Binding> {
        work.groups.iter().flat_map(|&group| &self.frame.groups[group].bindings)
    }

    /// The textures that a work writes.
    pub(crate) fn written_by(&self, pass: &Pass, nth: usize) -> Vec<Written> {
        if let Pass::Copy { to, at: [.., layer], .. } = *pass {
            return vec![Written { texture: to, level: 0, layers: [layer, layer + 1] }];
        }
        let stored = self
            .bindings_of(&pass.works()[nth])
            .filter_map(|it| if let Binding::Store(view) = it { Some(view) } else { None });
        let part = |&View { texture, dimension: Name(dimension), part }: &View| {
            let is_flat = dimension == oriel_gpu::TextureViewDimension::D2;
            let all = self.frame.textures[texture].level_layers(part.level);
            let end = part.layers.or(is_flat.then_some(1)).filter(|_| !self.frame.textures[texture].volume);
            Written { texture, level: part.level, layers: [part.layer, end.map_or(all, |count| part.layer + count)] }
        };
        pass.targets().map(|target| &target.view).chain(stored).map(part).collect()
    }

    /// The names of what a pass writes, or else of what it reads, each once.
    fn touched<'a>(&'a self, pass: &'a Pass, writes: bool) -> Vec<&'a str> {
        let buffer = |place: usize| self.frame.buffers[place].name.as_str();
        let texture = |place: usize| self.frame.textures[place].name.as_str();
        let mut uses: Vec<_> = pass.targets().map(|target| (texture(target.view.texture), true)).collect();
        if let Pass::Copy { from, to, .. } = *pass {
            uses.extend([(texture(from), false), (texture(to), true)]);
        }
        for work in pass.works() {
            uses.extend(self.bindings_of(work).filter_map(|binding| match *binding {
                Binding::Uniform(place) | Binding::Read(place) => Some((buffer(place), false)),
                Binding::Write(place) => Some((buffer(place), true)),
                Binding::Texture(view, _) => Some((texture(view.texture), false)),
                Binding::Store(view) => Some((texture(view.texture), true)),
                Binding::Sampler(_) => None,
            }));
            let records = if let Call::Indirect { buffer, .. } = work.call { Some(buffer) } else { None };
            let read = work.vertices.iter().map(|(place, _)| *place).chain(work.indices).chain(records);
            uses.extend(read.map(|place| (buffer(place), false)));
        }
        let mut names = Vec::new();
        for (name, is_written) in uses {
            if is_written == writes && !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }
}

/// The numbers of a call that is not indirect.
pub fn counts(work: &Work, call: Call) -> Value {
    match (call, work.indices) {
        (Call::Draw { count, instances, first, base_vertex, first_instance }, Some(_)) => json!({
            "indices": count, "instances": instances, "firstIndex": first, "baseVertex": base_vertex,
            "firstInstance": first_instance,
        }),
        (Call::Draw { count, instances, first, first_instance, .. }, None) => {
            json!({ "vertices": count, "instances": instances, "firstVertex": first, "firstInstance": first_instance })
        }
        (Call::Dispatch(workgroups), _) => json!({ "workgroups": workgroups }),
        (Call::Indirect { .. }, _) => json!({}),
    }
}
