//! A fountain that is full from its first frame.

use oriel::prelude::*;

use crate::workload::*;

pub fn plugin(scope: &mut Scope, workload: Workload) -> Result<()> {
    scope.system(Startup, move |world: &mut World| {
        let effect = world.resource::<Assets>()?.find(&format!("{}.particles.json", workload.count))?;
        world.spawn((Transform::at(vec3(0.0, -8.0, -30.0)), ParticlePlayer::new(effect)))?;
        world.spawn(Camera::default().with_tonemap(Tonemap::Linear).with_background(Color::BLACK)).map(drop)
    })
}
