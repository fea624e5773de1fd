use oriel::prelude::*;

/// Turns its entity about the Y axis. In a scene file: `"Spin": { "speed": 1.5 }`.
#[derive(Component, Default)]
struct Spin {
    /// Radians per second.
    speed: f32,
}

fn spin(time: Res<FixedTime>, mut spinners: Query<(&mut Transform, &Spin)>) {
    for (mut transform, spin) in &mut spinners {
        transform.rotate_y(spin.speed * time.delta);
    }
}

fn game(scope: &mut Scope) -> Result<()> {
    scope.component::<Spin>()?;
    scope.system(FixedUpdate, spin)
}

oriel::main!(game);
