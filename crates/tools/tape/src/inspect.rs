//! One work, with the device stopped just after it.
//!
//! Invariant: every value is read from the device there. So what the work only reads is what it saw, and what it writes
//! is what it left.

use oriel_core::{Error, Map, Result, Value, codes, json};
use oriel_gpu::tape::{Binding, Call, Command, Pass, Pipeline, Replay, Stage, Work};
use pollster::block_on;

use crate::{
    Decoded, Head, Image, Tape,
    decode::{Variable, variables},
    listing::{Run, Written, counts},
    number, out_of_range,
    pictures::{Range, image},
};

/// The most bytes of JSON that uniforms take, if cutting their lists short can keep them so.
const UNIFORM_BYTES: usize = 3500;

/// A tape that has been replayed up to and including one work.
pub struct Inspection<'a> {
    head: &'a Head,
    replay: Replay<'a>,
    run: Run<'a>,
    /// The work's place in its pass.
    nth: usize,
}

impl Tape {
    pub(crate) fn start(&self) -> Result<Replay<'_>> {
        block_on(Replay::new(&self.head.frame, &self.contents))
    }

    /// Replays all that is no pass, and has `each` replay the passes until it says to stop.
    pub(crate) fn walk(&self, replay: &Replay, mut each: impl FnMut(Run) -> Result<bool>) -> Result<()> {
        let mut runs = self.head.runs().into_iter().peekable();
        for (place, command) in self.head.frame.commands.iter().enumerate() {
            if !matches!(command, Command::Submit(_)) {
                replay.perform(command);
            }
            while let Some(run) = runs.next_if(|run| run.command == place) {
                if !each(run)? {
                    return replay.check();
                }
            }
        }
        replay.check()
    }

    /// Replays up to and including a work.
    pub fn inspect(&self, work: usize) -> Result<Inspection<'_>> {
        let found = self.head.runs().into_iter().find(|run| (run.first..run.first + run.pass.count()).contains(&work));
        let run = found.ok_or_else(|| out_of_range("work", self.head.works(), work))?;
        let (replay, nth) = (self.start()?, work - run.first);
        self.walk(&replay, |next| {
            let is_earlier = next.number < run.number;
            replay.run(next.pass, 0..if is_earlier { next.pass.count() } else { nth + 1 }, [true, is_earlier]);
            Ok(is_earlier)
        })?;
        Ok(Inspection { head: &self.head, replay, run, nth })
    }
}

impl Inspection<'_> {
    /// Which work it is.
    pub fn title(&self) -> Value {
        let Self { run, nth, .. } = self;
        json!({ "work": run.first + nth, "kind": run.kind_of_work(), "pass": run.number, "name": run.pass.name() })
    }

    /// That, with its pipeline, call, bindings, uniforms and targets.
    pub fn report(&self) -> Result<Value> {
        let (mut report, mut bindings, mut uniforms) = (self.title(), Vec::new(), Vec::new());
        report["pipeline"] = self.work().map_or(Value::Null, |work| self.pipeline(work));
        report["call"] = self.call()?;
        for (variable, binding) in self.used()? {
            bindings.push(self.binding(&variable, binding));
            if let Binding::Uniform(buffer) = binding {
                uniforms.push((variable, block_on(self.replay.buffer(buffer))?));
            }
        }
        report["bindings"] = bindings.into();
        for most in [16, 8, 4, 2, 1] {
            let decoded =
                uniforms.iter().map(|(variable, bytes)| (variable.name.clone(), variable.decode(bytes, most)));
            report["uniforms"] = decoded.collect::<Map<_, _>>().into();
            if report["uniforms"].to_string().len() <= UNIFORM_BYTES {
                break;
            }
        }
        let targets = self.head.written_by(self.run.pass, self.nth).into_iter().map(|written| self.target(written));
        report["targets"] = targets.collect::<Result<_>>()?;
        Ok(report)
    }

    /// A part of one of its buffers, by a path that starts with the shader's name for it.
    pub fn value(&self, path: &str, cursor: usize) -> Result<Decoded> {
        let steps: Vec<_> = path.split('.').collect();
        let buffers = self.used()?.into_iter().filter_map(|(variable, binding)| match binding {
            Binding::Uniform(buffer) | Binding::Read(buffer) | Binding::Write(buffer) => Some((variable, buffer)),
            _ => None,
        });
        let buffers: Vec<_> = buffers.collect();
        let names = || buffers.iter().map(|(variable, _)| variable.name.as_str());
        let (variable, buffer) = buffers.iter().find(|(variable, _)| variable.name == steps[0]).ok_or_else(|| {
            let (owner, fields) = (format!("work {}", self.run.first + self.nth), names().map(String::from).collect());
            Error::from(codes::UnknownField { owner, field: steps[0].into(), fields }).with_nearest(steps[0], names())
        })?;
        variable.find(&block_on(self.replay.buffer(*buffer))?, &steps[1..], cursor)
    }

    /// A picture of any texture, or else of its first target.
    pub fn image(&self, texture: Option<usize>) -> Result<Image> {
        let (textures, written) = (&self.head.frame.textures, self.head.written_by(self.run.pass, self.nth));
        let target = written.into_iter().find(|written| texture.is_none_or(|texture| written.texture == texture));
        let Written { texture, level, layers } = match (target, texture) {
            (Some(target), _) => target,
            (None, Some(texture)) if texture < textures.len() => Written { texture, level: 0, layers: [0, 1] },
            (None, Some(texture)) => return Err(out_of_range("texture", textures.len(), texture)),
            (None, None) => return Err(misuse("this work writes no texture", "name any texture with `--texture`")),
        };
        let size @ [width, height] = textures[texture].level_size(level);
        let texels = block_on(self.replay.texels(texture, level, layers[0], [0, 0, width, height]))?;
        Ok(image(&textures[texture], size, &texels))
    }

    /// The source of its shaders.
    pub fn wgsl(&self) -> Result<String> {
        let mut shaders: Vec<_> =
            self.stages().map(|stage| self.head.frame.shaders[stage.shader].wgsl.as_str()).collect();
        shaders.dedup();
        if shaders.is_empty() {
            Err(misuse("a copy has no shader", "leave out `--shader`"))
        } else {
            Ok(shaders.join("\n"))
        }
    }

    fn work(&self) -> Option<&Work> {
        self.run.pass.works().get(self.nth)
    }

    fn stages(&self) -> impl Iterator<Item = &Stage> {
        self.work().into_iter().flat_map(|work| self.head.frame.pipelines[work.pipeline].stages())
    }

    /// What its shaders use, in the order of groups and bindings.
    fn used(&self) -> Result<Vec<(Variable, Binding)>> {
        let (frame, mut all) = (&self.head.frame, Vec::new());
        for stage in self.stages() {
            all.extend(variables(&frame.shaders[stage.shader].wgsl, stage)?);
        }
        all.sort_by_key(|variable| variable.at);
        all.dedup_by_key(|variable| variable.at);
        let bound = |variable: Variable| {
            let [group, binding] = variable.at.map(|place| place as usize);
            Some((variable, *frame.groups[*self.work()?.groups.get(group)?].bindings.get(binding)?))
        };
        Ok(all.into_iter().filter_map(bound).collect())
    }

    fn binding(&self, variable: &Variable, binding: Binding) -> Value {
        let (frame, at, name) = (&self.head.frame, variable.at, &variable.name);
        let buffer = |kind, place: usize| json!({ "at": at, "name": name, "kind": kind, "buffer": place, "label": frame.buffers[place].name });
        let texture = |kind, place: usize| json!({ "at": at, "name": name, "kind": kind, "texture": place, "label": frame.textures[place].name });
        match binding {
            Binding::Uniform(place) => buffer("uniform", place),
            Binding::Read(place) => buffer("read", place),
            Binding::Write(place) => buffer("write", place),
            Binding::Texture(view, _) => texture("texture", view.texture),
            Binding::Store(view) => texture("store", view.texture),
            Binding::Sampler(it) => json!({
                "at": at, "name": name, "kind": "sampler", "filter": it.mag_filter, "wrap": it.address_modes[0],
            }),
        }
    }

    fn pipeline(&self, work: &Work) -> Value {
        let stage = |stage: &Stage| {
            let constants: Map<_, _> =
                stage.constants.iter().map(|(name, value)| (name.clone(), number(*value))).collect();
            let (shader, entry) = (&self.head.frame.shaders[stage.shader].name, oriel_shade::as_written(&stage.entry));
            json!({ "shader": shader, "entry": entry, "constants": constants })
        };
        let raster = match &self.head.frame.pipelines[work.pipeline] {
            Pipeline::Compute(kernel) => return json!({ "compute": stage(kernel) }),
            Pipeline::Render(raster) => raster,
        };
        let mut pipeline = json!(raster);
        (pipeline["vertex"], pipeline["fragment"]) =
            (stage(&raster.vertex), raster.fragment.as_ref().map(stage).into());
        for (described, &(buffer, offset)) in
            pipeline["buffers"].as_array_mut().into_iter().flatten().zip(&work.vertices)
        {
            (described["label"], described["offset"]) = (json!(self.head.frame.buffers[buffer].name), offset.into());
        }
        if let Some((depth, described)) = raster.depth.zip(pipeline["depth"].as_object_mut()) {
            described.insert("stencilReference".into(), work.stencil.into());
            described.retain(|key, _| depth.format.0.has_stencil_aspect() || !key.starts_with("stencil"));
        }
        if let Pass::Render { viewport: Some(viewport), .. } = self.run.pass {
            pipeline["viewport"] = json!(viewport);
        }
        pipeline
    }

    fn call(&self) -> Result<Value> {
        let mut said = self.head.call_of(self.run.pass, self.nth);
        let Some(work @ &Work { call: Call::Indirect { buffer, offset }, .. }) = self.work() else { return Ok(said) };
        let bytes = block_on(self.replay.buffer(buffer))?;
        let word = |nth: usize| u32::from_le_bytes(bytes[offset as usize..].as_chunks().0[nth]);
        let [count, instances, first] = [0, 1, 2].map(word);
        let mut call = counts(
            work,
            match (self.run.pass, work.indices) {
                (Pass::Compute { .. }, _) => Call::Dispatch([count, instances, first]),
                (_, Some(_)) => {
                    Call::Draw { count, instances, first, base_vertex: word(3) as i32, first_instance: word(4) }
                }
                (_, None) => Call::Draw { count, instances, first, base_vertex: 0, first_instance: word(3) },
            },
        );
        call["indirect"] = said["indirect"].take();
        Ok(call)
    }

    fn target(&self, Written { texture, level, layers: [first, end] }: Written) -> Result<Value> {
        let shape = &self.head.frame.textures[texture];
        let (size @ [width, height], mut range) = (shape.level_size(level), Range::new(shape));
        for layer in first..end {
            range.take(&block_on(self.replay.texels(texture, level, layer, [0, 0, width, height]))?);
        }
        let [least, most] = range.ends();
        Ok(json!({
            "texture": texture, "name": shape.name, "format": shape.format, "size": size, "level": level, "layer": first,
            "least": least, "most": most, "notFinite": range.not_finite,
        }))
    }
}

fn misuse(reason: &str, hint: &str) -> Error {
    Error::from(codes::Usage { reason: reason.into() }).with_hint(hint)
}
