//! One entity's feature: what the stream has said of it, and its buffers.
//!
//! Invariant: its buffers are what the first `ran` of its steps made of them. When that cannot be kept true, they go
//! back to zeros and `ran` to 0.

use std::{cell::RefCell, rc::Rc, sync::Arc};

use bytemuck::{Pod, Zeroable};
use oriel_assets::{
    MaterialValue, TextureSlot,
    feature::{At, Bound, Count},
    material::Dimension,
};
use oriel_core::{
    lean::TOOLED,
    math::{Mat4, Vec3},
};
use oriel_frame::features::{Change, State, Step, Steps};
use oriel_gpu::{Binding, Buffer, BufferUsages, Dispatch, Gpu, Texture};

use super::program::{Loaded, Stage};
use crate::{
    assets::{Assets, textures::Layer},
    passes::{environment::Ambient, state},
};

#[derive(Default)]
pub struct Instance {
    pub state: State,
    data: Arc<Vec<f32>>,
    pub steps: Steps,
    pub ran: usize,
    /// Whether its next step starts from zeros.
    is_fresh: bool,
    /// None until its program has come.
    pub live: Option<Live>,
}

pub struct Live {
    pub program: Rc<Loaded>,
    pub buffers: Vec<Buffer>,
    /// Whether those may hold anything but zeros.
    is_used: bool,
    /// `FeatureRunning` for its steps, and for its other passes.
    running: [Buffer; 2],
    /// What the second holds.
    shown: Vec<u8>,
    data: Buffer,
    /// What that holds.
    uploaded: Arc<Vec<f32>>,
    /// The dispatches of each pass of a step, for the present graph.
    pub kernels: RefCell<Vec<(&'static str, Vec<Dispatch>)>>,
}

/// The head of `FeatureRunning`, in `oriel-shade`'s `feature/own.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Running {
    place: Mat4,
    earlier: Mat4,
    inverse: Mat4,
    tick: u32,
    seed: u32,
    data_length: u32,
    is_first: u32,
    delta: f32,
    lag: f32,
    padding: [u32; 2],
}

/// What a pass may bind that is not its feature's own.
pub struct Lent<'a> {
    pub gpu: &'a Gpu,
    pub assets: &'a Assets,
    pub ambient: &'a Ambient,
    pub rounds: &'a [Buffer],
    /// The two groups of whatever is lit, and the bits of `LIGHTING` that go with them.
    pub lit: ([Vec<Binding>; 2], u32),
    pub depths: Option<Texture>,
    pub picture: Option<Texture>,
}

fn layer(assets: &Assets, slot: &TextureSlot) -> Option<Layer> {
    assets.texture(slot.texture.guid()).filter(|layer| layer.dimension == Dimension::Flat)
}

impl Instance {
    /// Takes in a change, and says whether the graph depends on it.
    pub fn apply(&mut self, Change { state, data, steps }: Change, baseline: bool) -> bool {
        let has_filter = self.live.as_ref().is_some_and(|it| it.program.has(At::Light) || it.program.has(At::Display));
        let shape = |it: &State| (it.asset, it.camera, it.layers, it.order, it.is_shown && has_filter);
        let is_reshaped = shape(&state) != shape(&self.state);
        self.state = state;
        if let Some(data) = data.or(baseline.then(Arc::default)) {
            self.data = data;
        }
        if let Some(steps) = steps.or(baseline.then(Steps::default)) {
            let mut steps = steps.unpacked(self.steps.list.back());
            match steps.find(self.steps.latest()) {
                Some(known) => self.steps.list.extend(steps.list.drain(known..)),
                None => (self.steps, self.ran, self.is_fresh) = (steps, 0, true),
            }
        }
        let dropped = self.steps.trim(self.state.keeps as usize);
        self.is_fresh |= dropped > self.ran;
        self.ran = self.ran.saturating_sub(dropped);
        is_reshaped
    }

    /// Makes its buffers fit its program and its data, and says whether any is another one.
    pub fn flush(&mut self, gpu: &Gpu, assets: &Assets) -> bool {
        let program = assets.feature(self.state.asset);
        let mut is_reshaped = program.map(Rc::as_ptr) != self.live.as_ref().map(|live| Rc::as_ptr(&live.program));
        if is_reshaped {
            (self.live, self.ran, self.is_fresh) = (program.map(|program| Live::new(gpu, program)), 0, true);
        }
        let Some(live) = &mut self.live else { return is_reshaped };
        if self.is_fresh && std::mem::take(&mut live.is_used) {
            let zeros = vec![0; live.buffers.iter().map(Buffer::size).max().unwrap_or(0) as usize];
            live.buffers.iter().for_each(|buffer| gpu.write_buffer(buffer, 0, &zeros[..buffer.size() as usize]));
        }
        let coming = self.steps.list.range(self.ran..).filter_map(|step| step.data.as_ref());
        let bytes = coming.chain([&self.data]).map(|data| data.len() as u64 * 4).max().unwrap_or(0);
        if bytes > live.data.size() {
            live.data = gpu.buffer("feature data", bytes.next_power_of_two(), BufferUsages::STORAGE);
            (live.uploaded, is_reshaped) = (Arc::default(), true);
        }

        let stepped = self.steps.list.back();
        let data = stepped.and_then(|step| step.data.as_ref()).unwrap_or(&self.data);
        if stepped.is_none() {
            live.upload(gpu, data);
        }
        let (State { place, seed, lag, values, .. }, last) = (&self.state, stepped.cloned().unwrap_or_default());
        let head = Running { lag: *lag, ..Running::new(&Step { place: *place, ..last }, *place, *seed, data.len()) };
        let bytes = live.rows(head, values, assets);
        if bytes != live.shown {
            gpu.write_buffer(&live.running[1], 0, &bytes);
            live.shown = bytes;
        }
        is_reshaped
    }

    /// How many of its steps have yet to run.
    pub fn pending(&self) -> usize {
        self.live.as_ref().map_or(0, |_| self.steps.list.len() - self.ran)
    }

    /// Uploads what its next step is given, and counts that as run.
    pub fn step(&mut self, gpu: &Gpu, assets: &Assets) {
        let (Some(live), step) = (&mut self.live, &self.steps.list[self.ran]) else { return };
        let (earlier, data) =
            (self.steps.list[self.ran.saturating_sub(1)].place, step.data.clone().unwrap_or_default());
        let is_first = std::mem::take(&mut self.is_fresh).into();
        let head = Running { is_first, ..Running::new(step, earlier, self.state.seed, data.len()) };
        gpu.write_buffer(
            &live.running[0],
            0,
            &live.rows(head, step.values.as_deref().map_or(&[], Vec::as_slice), assets),
        );
        live.upload(gpu, &data);
        (live.is_used, self.ran) = (true, self.ran + 1);
    }

    /// How many instances a pass draws.
    pub fn count(&self, count: Count) -> u32 {
        match (count, &self.live) {
            (Count::Parameter(index), Some(live)) => live.value(index as usize, &self.state.values)[0] as u32,
            (Count::Fixed(count), _) => count,
            (_, None) => 0,
        }
    }
}

impl Running {
    fn new(step: &Step, earlier: [Vec3; 4], seed: u32, data_length: usize) -> Self {
        let [place, earlier] = [step.place, earlier]
            .map(|[x, y, z, at]| Mat4::from_cols(x.extend(0.0), y.extend(0.0), z.extend(0.0), at.extend(1.0)));
        let inverse = if place.determinant().is_normal() { place.inverse() } else { Mat4::ZERO };
        let (tick, delta, data_length) = (step.tick as u32, step.delta, data_length as u32);
        Self { place, earlier, inverse, tick, seed, data_length, delta, ..Self::zeroed() }
    }
}

impl Live {
    fn new(gpu: &Gpu, program: &Rc<Loaded>) -> Self {
        let storage = |name, bytes| gpu.buffer(name, bytes, BufferUsages::STORAGE);
        let named = |name| if TOOLED { super::program::lasting(name) } else { "feature buffer" };
        let rows = program.layout.number_rows as u64 + program.asset.declaration.textures().count() as u64 + 1;
        Self {
            program: program.clone(),
            buffers: program.asset.buffers.iter().map(|it| storage(named(&it.name), it.bytes.into())).collect(),
            is_used: false,
            running: [(); 2].map(|()| storage("feature", size_of::<Running>() as u64 + rows * 16)),
            shown: Vec::new(),
            data: storage("feature data", 256),
            uploaded: Arc::default(),
            kernels: RefCell::default(),
        }
    }

    fn upload(&mut self, gpu: &Gpu, data: &Arc<Vec<f32>>) {
        if !Arc::ptr_eq(&self.uploaded, data) {
            gpu.write_buffer(&self.data, 0, bytemuck::cast_slice(data));
            self.uploaded = data.clone();
        }
    }

    /// A numeric parameter: what is given for it if it accepts that, or else its default.
    fn value(&self, index: usize, given: &[(String, Vec<f32>)]) -> Vec<f32> {
        let (parameter, default) =
            (&self.program.asset.declaration.parameters[index], &self.program.asset.values[index]);
        let given = given.iter().find(|it| it.0 == parameter.name);
        let accepted = given.and_then(|it| parameter.accept(&MaterialValue::Numbers(it.1.clone())).ok());
        accepted.as_ref().unwrap_or(default).numbers().to_vec()
    }

    /// The bytes of `FeatureRunning`.
    fn rows(&self, head: Running, given: &[(String, Vec<f32>)], assets: &Assets) -> Vec<u8> {
        let Loaded { asset, layout, .. } = &*self.program;
        let mut numbers = vec![0.0_f32; (self.running[0].size() as usize - size_of::<Running>()) / 4];
        for (index, (default, &place)) in asset.values.iter().zip(&layout.places).enumerate() {
            let (at, value) = match default.slot() {
                Some(slot) => {
                    ((layout.number_rows + place) * 4, vec![layer(assets, slot).map_or(-1.0, |it| it.index as f32)])
                }
                None => (place, self.value(index, given)),
            };
            numbers[at as usize..][..value.len()].copy_from_slice(&value);
        }
        [bytemuck::bytes_of(&head), bytemuck::cast_slice(&numbers)].concat()
    }

    /// The three groups of a pass.
    pub fn groups(&self, stage: &Stage, round: u32, lent: &Lent) -> Vec<Vec<Binding>> {
        let (Lent { gpu, assets, ambient, .. }, module) = (lent, &stage.pass.module);
        let shared = lent.lit.0.iter().zip(module.shared).map(|(all, bits)| {
            Vec::from_iter(all.iter().zip(0..).filter(|(_, nth)| bits >> nth & 1 != 0).map(|it| it.0.clone()))
        });
        let slot = |index: u32| self.program.asset.values[index as usize].slot().copied().unwrap_or_default();
        let flat = |texture: &Option<Texture>| Binding::Texture(texture.as_ref().unwrap_or(&ambient.blank).clone());
        let own = module.own.iter().map(|bound| match *bound {
            Bound::Running => Binding::Read(self.running[usize::from(stage.pass.at != At::Step)].clone()),
            Bound::Data => Binding::Read(self.data.clone()),
            Bound::Round => Binding::Read(lent.rounds[round as usize].clone()),
            Bound::Depths => flat(&lent.depths),
            Bound::Picture => flat(&lent.picture),
            Bound::Smoothly => Binding::Sampler(gpu.sampler(Default::default())),
            Bound::Texture(index) => {
                let array = layer(assets, &slot(index)).map(|layer| assets.textures.array(layer.pool));
                Binding::Texture(array.unwrap_or(ambient.blank_of(Dimension::Array)).clone())
            }
            Bound::Sampler(index) => {
                let sampler = assets.sampler(slot(index).sampler_asset.guid()).unwrap_or(slot(index).sampler);
                Binding::Sampler(state::sampler(gpu, sampler))
            }
            Bound::Buffer(index) if stage.pass.at <= At::View => Binding::Write(self.buffers[index as usize].clone()),
            Bound::Buffer(index) => Binding::Read(self.buffers[index as usize].clone()),
        });
        shared.chain([own.collect()]).collect()
    }
}
