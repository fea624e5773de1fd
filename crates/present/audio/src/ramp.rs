//! A number that goes to each new value along a straight line, so that no change clicks.

/// Seconds: the least that a change takes.
pub const SMOOTH: f32 = 0.02;

pub struct Ramp {
    /// An `f32` would lose the steps of a long fade.
    value: f64,
    target: f64,
    /// For a second.
    speed: f64,
}

impl Ramp {
    pub fn new(value: f32) -> Self {
        Self { value: value.into(), target: value.into(), speed: 0.0 }
    }

    /// A target that it already has keeps its pace.
    pub fn aim(&mut self, target: f32, seconds: f32) {
        let target = f64::from(target);
        if target != self.target {
            (self.target, self.speed) = (target, (target - self.value).abs() / f64::from(seconds.max(SMOOTH)));
        }
    }

    /// Its value `dt` seconds on.
    #[inline]
    pub fn step(&mut self, dt: f64) -> f32 {
        let most = self.speed * dt;
        let left = self.target - self.value;
        self.value = if left.abs() <= most { self.target } else { self.value + most.copysign(left) };
        self.value as f32
    }

    pub fn is_silent(&self) -> bool {
        self.value == 0.0 && self.target == 0.0
    }
}
