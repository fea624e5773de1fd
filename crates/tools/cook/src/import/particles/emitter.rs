//! One emitter: its modules as settings of the template, its passes, and what a player needs to know of it.

use oriel_assets::{
    AlphaMode,
    feature::Buffer,
    material::{Declaration, Dimension, Parameter, ParameterType},
};
use oriel_core::{Result, Value, at_most, json};

use super::settings::{ANY, COLOR, POSITIVE, Settings, VECTOR, ends, number};
use crate::{
    Node,
    import::feature::{BLENDS, MOST_MEMORY},
};

#[rustfmt::skip]
const FIELDS: &[&str] = &[
    "rate", "bursts", "capacity", "lifetime", "prewarm", "space",
    "shape", "direction", "spreadDegrees", "speed", "planar",
    "gravity", "drag", "wind", "attract", "vortex", "noise", "collision",
    "size", "sizeOverLife", "color", "colorOverLife", "brightness", "angle", "spin",
    "billboard", "mesh", "trail", "texture", "blend", "lit", "sorted", "soft",
    "shader",
];
/// As many as one buffer holds.
const MOST_PARTICLES: u32 = Buffer::MOST_BYTES / 32;
const MOST_BURSTS: u64 = 64;
/// The threads of a workgroup, as in `emitter.wgsl` and `sort.wgsl`.
const THREADS: u32 = 256;

pub struct Emitter<'a> {
    node: &'a Node,
    nth: usize,
    settings: Settings<'a>,
    /// The longest, in seconds.
    pub lifetime: f32,
    capacity: u32,
    rate: f32,
    /// Each time and count.
    bursts: Vec<(f32, u32)>,
    /// Those of each trail.
    points: u32,
}

/// A member that is an object of some of these fields.
fn module<'a>(node: &'a Node, key: &str, fields: &[&str]) -> Result<Option<&'a Node>> {
    node.get(key).map(|it| it.only(key, fields).map(|()| it)).transpose()
}

fn of<'a>(module: Option<&'a Node>, key: &str) -> Option<&'a Node> {
    module?.get(key)
}

impl<'a> Emitter<'a> {
    /// Reads the `nth` of an effect.
    pub fn read(
        node: &'a Node,
        nth: usize,
        declaration: &'a Declaration,
        duration: Option<f32>,
        loops: bool,
    ) -> Result<Self> {
        node.only(node.key(), FIELDS)?;
        let settings = Settings { declaration, text: String::new(), switches: Vec::new() };
        let (lifetime, capacity, rate, bursts, points) = Default::default();
        let mut this = Self { node, nth, settings, lifetime, capacity, rate, bursts, points };
        this.emission(duration, loops)?;
        this.shape()?;
        this.forces()?;
        this.looks()?;
        Ok(this)
    }

    fn emission(&mut self, duration: Option<f32>, loops: bool) -> Result<()> {
        let (node, seconds) = (self.node, number(0.001..=MOST_MEMORY));
        let lifetimes = node.get("lifetime").map(|it| ends(it, &seconds)).transpose()?;
        let longest = lifetimes
            .into_iter()
            .flatten()
            .try_fold(0.0, |most, it| it.within(seconds.1.clone()).map(|it| it.max(most)));
        self.lifetime = if lifetimes.is_some() { longest? } else { 1.0 };
        self.settings.range("lifetime", node.get("lifetime"), seconds, "1.0")?;
        if let Some(rate) = node.get("rate").filter(|it| it.read::<&str>().is_ok_and(|it| it.starts_with('$'))) {
            return Err(rate
                .invalid("a number")
                .with_hint("`rate` takes no parameter: `ParticlePlayer.rate` multiplies it"));
        }
        self.rate = node.get("rate").map_or(Ok(0.0), |it| it.within(POSITIVE))?;
        at_most("bursts", node.list("bursts")?.len(), MOST_BURSTS).map_err(|error| node.blame(error))?;
        for burst in node.list("bursts")? {
            burst.only("a burst", &["time", "count"])?;
            let time = burst.get("time").map_or(Ok(0.0), |it| it.within(0.0..=duration.unwrap_or(1e6)))?;
            self.bursts.push((time, burst.need("count")?.within(0..=MOST_PARTICLES)?));
        }
        let playings = duration.filter(|_| loops).map_or(1.0, |duration| (self.lifetime / duration).floor() + 1.0);
        let sudden = self.bursts.iter().map(|it| it.1 as f32).sum::<f32>() * playings;
        let needed = (self.rate * (self.lifetime + 0.05) + sudden).ceil().max(THREADS as f32) as u32;
        self.capacity = node.get("capacity").map_or(Ok(needed), |it| it.within(1..=MOST_PARTICLES))?;
        at_most("particles in one emitter", self.capacity, MOST_PARTICLES).map_err(|it| node.blame(it))?;
        node.or("prewarm", false)?;

        let is_local = node.get("space").map_or(Ok(false), |it| it.choice(&[("world", false), ("local", true)]))?;
        self.settings.constant("LOCAL", is_local);
        self.settings.constant("CAPACITY", format!("{}u", self.capacity));
        self.settings.constant("SORTED_LENGTH", format!("{}u", self.sorted_length()));
        self.settings.constant("EMITTER", format!("{}u", self.nth));
        Ok(())
    }

    fn shape(&mut self) -> Result<()> {
        let (node, settings) = (self.node, &mut self.settings);
        let shape = module(node, "shape", &["sphere", "disc", "box", "surface", "offset"])?;
        let kinds = Vec::from_iter(["sphere", "disc", "box"].into_iter().filter(|kind| of(shape, kind).is_some()));
        if let Some(shape) = shape.filter(|_| kinds.len() > 1) {
            return Err(shape.invalid("one of `sphere`, `disc` and `box`"));
        }
        settings.switches.extend(kinds);
        settings.value("radius", of(shape, "sphere").or(of(shape, "disc")), number(POSITIVE), "0.0")?;
        settings.value("box_size", of(shape, "box"), VECTOR, "0.0")?;
        settings.value("offset", of(shape, "offset"), VECTOR, "0.0")?;
        settings.constant("SURFACE", of(shape, "surface").map_or(Ok(false), Node::read::<bool>)?);
        settings.constant("PLANAR", node.or("planar", false)?);
        let is_outward = node.get("direction").is_some_and(|it| it.read::<&str>().is_ok_and(|it| it == "outward"));
        settings.constant("OUTWARD", is_outward);
        settings.value("direction", node.get("direction").filter(|_| !is_outward), VECTOR, "0.0, 1.0, 0.0")?;
        settings.value("spread", node.get("spreadDegrees"), number(0.0..=180.0), "0.0")?;
        settings.range("speed", node.get("speed"), number(ANY), "0.0")
    }

    fn forces(&mut self) -> Result<()> {
        let (node, settings) = (self.node, &mut self.settings);
        let attract = module(node, "attract", &["position", "strength"])?;
        let vortex = module(node, "vortex", &["axis", "strength"])?;
        let noise = module(node, "noise", &["strength", "size", "speed"])?;
        let collision = module(node, "collision", &["bounce", "friction", "thickness", "kill"])?;
        if let Some(wind) = node.get("wind").filter(|_| node.get("drag").is_none()) {
            return Err(wind.invalid("a `drag` beside it, by which the wind takes hold").with_hint("add `drag`"));
        }
        for name in ["drag", "attract", "vortex", "noise", "collision"] {
            settings.switch(name, node.get(name).is_some());
        }
        settings.constant("KILLS", of(collision, "kill").map_or(Ok(false), Node::read::<bool>)?);
        for (name, node, kind, default) in [
            ("gravity", node.get("gravity"), VECTOR, "0.0"),
            ("drag", node.get("drag"), number(POSITIVE), "0.0"),
            ("wind", node.get("wind"), VECTOR, "0.0"),
            ("attract_position", of(attract, "position"), VECTOR, "0.0"),
            ("attract_strength", of(attract, "strength"), number(ANY), "1.0"),
            ("vortex_axis", of(vortex, "axis"), VECTOR, "0.0, 1.0, 0.0"),
            ("vortex_strength", of(vortex, "strength"), number(ANY), "1.0"),
            ("noise_strength", of(noise, "strength"), number(ANY), "1.0"),
            ("noise_size", of(noise, "size"), number(0.001..=1e9), "1.0"),
            ("noise_speed", of(noise, "speed"), number(ANY), "1.0"),
            ("bounce", of(collision, "bounce"), number(0.0..=1.0), "0.4"),
            ("friction", of(collision, "friction"), number(0.0..=1.0), "0.2"),
            ("thickness", of(collision, "thickness"), number(POSITIVE), "0.5"),
        ] {
            settings.value(name, node, kind, default)?;
        }
        Ok(())
    }

    fn looks(&mut self) -> Result<()> {
        let (blend, texture) = (self.blend()?.1, self.texture().name);
        let (node, settings) = (self.node, &mut self.settings);
        settings.range("size", node.get("size"), number(POSITIVE), "0.1")?;
        settings.curve("size_over_life", node.get("sizeOverLife"), number(POSITIVE))?;
        settings.range("color", node.get("color"), COLOR, "1.0")?;
        settings.curve("color_over_life", node.get("colorOverLife"), COLOR)?;
        settings.value("brightness", node.get("brightness"), number(POSITIVE), "1.0")?;
        settings.range("angle", node.get("angle"), number(ANY), "0.0")?;
        settings.range("spin", node.get("spin"), number(ANY), "0.0")?;
        settings.value("softness", node.get("soft"), number(POSITIVE), "0.0")?;
        for name in ["soft", "trail"] {
            settings.switch(name, node.get(name).is_some());
        }
        settings.switch("lit", node.or("lit", node.get("mesh").is_some())?);
        settings.switch("sorted", node.or("sorted", false)?);
        settings.constant("OPAQUE", blend == AlphaMode::Opaque);
        settings.constant("COVERS", blend <= AlphaMode::Blend);
        let texel = node.get("texture").map_or("vec4f(1.0)".into(), |_| format!("feature::{texture}::sample(uv)"));
        settings.text += &format!("fn texel(uv: vec2f) -> vec4f {{ return {texel}; }}\n");

        let billboard = module(node, "billboard", &["stretch", "frames", "round"])?;
        settings.value("stretch", of(billboard, "stretch"), number(POSITIVE), "0.0")?;
        settings.constant("STRETCHED", of(billboard, "stretch").is_some());
        settings.constant("ROUND", of(billboard, "round").map_or(Ok(node.get("texture").is_none()), Node::read)?);
        let frames = of(billboard, "frames").map_or(Ok([1, 1]), |frames| match frames.items()? {
            [columns, rows] => Ok([columns.within(1..=256_u32)?, rows.within(1..=256_u32)?]),
            _ => Err(frames.invalid("a list of columns and rows")),
        })?;
        settings.constant("FRAMES", format!("vec2u({}u, {}u)", frames[0], frames[1]));
        if node.get("texture").and(of(billboard, "frames")).is_some() {
            settings.switch("frames", true);
            settings.text += &format!(
                "fn sheet_size() -> vec2f {{ return feature::{texture}::size.xy; }}\n\
                 fn sheet_texel(uv: vec2f, level: f32) -> vec4f {{ return feature::{texture}::sample_level(uv, level); }}\n"
            );
        }

        let trail = module(node, "trail", &["seconds", "points", "width"])?;
        self.points = of(trail, "points").map_or(Ok(8), |it| it.within(2..=64))?;
        let seconds = of(trail, "seconds").map_or(Ok(0.3), |it| it.within(0.01..=MOST_MEMORY))?;
        settings.constant("POINTS", format!("{}u", self.points));
        settings.constant("TRAIL_SECONDS", format!("{seconds:?}"));
        settings.value("trail_width", of(trail, "width"), number(POSITIVE), "1.0")?;
        let points = trail.map_or(0, |_| self.capacity as usize * self.points as usize);
        at_most("points in one emitter's trails", points, u64::from(Buffer::MOST_BYTES / 16))
            .map_err(|it| node.blame(it))
    }

    fn blend(&self) -> Result<(&'static str, AlphaMode)> {
        let default = BLENDS[usize::from(self.node.get("mesh").is_none())];
        let choices = Vec::from_iter(BLENDS.iter().map(|&it| (it.0, it)));
        self.node.get("blend").map_or(Ok(default), |it| it.choice(&choices))
    }

    /// Sorting takes a power of two, and whole workgroups.
    fn sorted_length(&self) -> u32 {
        self.capacity.next_power_of_two().max(THREADS * 2)
    }

    /// The parameter that its `texture` becomes.
    pub fn texture(&self) -> Parameter {
        Parameter::new(&format!("emitter{}Texture", self.nth), ParameterType::Texture(Dimension::Flat))
    }

    /// Has it call these functions of the author's file.
    pub fn call(&mut self, path: &str, hooks: &[&'static str]) {
        self.settings.text += &format!("import \"{path}\" as own;\n");
        self.settings.switches.extend(hooks);
    }

    /// Its passes as a feature's file would have them, each after a word for its name.
    pub fn passes(&self) -> Result<Vec<(&'static str, Value)>> {
        let (node, capacity, blend) = (self.node, self.capacity, self.blend()?.0);
        let simulate = json!({ "at": "step", "compute": "simulate", "workgroups": capacity.div_ceil(THREADS) });
        let mut passes = vec![("simulate", simulate)];
        if self.settings.switches.contains(&"sorted") {
            // After the first round, the nth doubling takes n rounds across workgroups and one within them.
            let workgroups = self.sorted_length() / (THREADS * 2);
            let rounds = 1 + (1..=workgroups.ilog2()).map(|nth| nth + 1).sum::<u32>();
            passes
                .push(("sort", json!({ "at": "view", "compute": "sort", "workgroups": workgroups, "rounds": rounds })));
        }
        let mut draw = |name, mut pass: Value| {
            (pass["at"], pass["blend"]) = ("scene".into(), blend.into());
            (pass["vertex"], pass["fragment"]) = (Value::from(name), format!("{name}_color").into());
            passes.push((name, pass));
        };
        if node.get("trail").is_some() {
            draw("trail", json!({ "vertices": capacity * self.points * 6 }));
        }
        if let Some(mesh) = node.get("mesh") {
            draw("mesh", json!({ "mesh": mesh.to_value(), "instances": capacity }));
        }
        if node.get("billboard").is_some() || node.get("mesh").or(node.get("trail")).is_none() {
            draw("billboard", json!({ "vertices": capacity * 6 }));
        }
        Ok(passes)
    }

    /// Its settings, then `template` without the blocks from `// #if NAME` to `// #end` that it has no use for. A pass
    /// binds whatever it mentions, so a constant in a branch would not do.
    pub fn wgsl(&self, template: &str) -> String {
        let mut is_kept = true;
        let lines = template.lines().filter(|line| {
            if let Some(name) = line.trim().strip_prefix("// #if ") {
                is_kept = self.settings.switches.contains(&name);
            }
            is_kept |= line.trim() == "// #end";
            is_kept
        });
        self.settings.text.clone() + &Vec::from_iter(lines).join("\n")
    }

    pub fn facts(&self) -> Value {
        let prewarm = if self.node.or("prewarm", false).unwrap_or(false) { self.lifetime } else { 0.0 };
        json!({ "capacity": self.capacity, "rate": self.rate, "prewarm": prewarm, "bursts": self.bursts })
    }
}
