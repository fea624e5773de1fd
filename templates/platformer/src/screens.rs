//! The menus, the HUD and the best time. Their looks are in `assets/ui.scene.json`.

use oriel::prelude::*;

use crate::run::{Run, Screen};

/// Hides its entity on every other screen.
#[derive(Component, Default)]
#[component(requires(Visibility))]
struct ShownIn {
    screen: Screen,
}

/// Keeps its entity's `Text` up to date.
#[derive(Component, Default)]
struct Readout {
    of: Figure,
}

#[derive(Label, Default)]
enum Figure {
    #[default]
    Coins,
    Time,
    Best,
}

pub fn plugin(scope: &mut Scope) -> Result<()> {
    scope.component::<ShownIn>()?;
    scope.component::<Readout>()?;
    scope.system(Startup, |mut storage: ResMut<Storage>| storage.read("best"))?;
    for screen in [Screen::Title, Screen::Play, Screen::Pause, Screen::Won] {
        scope.system(on_enter(screen), show)?;
    }
    scope.system(on_enter(Screen::Won), celebrate)?;
    scope.system(Update, obey)?;
    scope.system(Update, read_out)
}

fn obey(
    (input, events): (Res<Input>, EventReader<UiEvent>),
    (mut screen, mut storage, mut run): (ResMut<State<Screen>>, ResMut<Storage>, ResMut<Run>),
    mut commands: Commands,
) {
    match screen.get() {
        Screen::Play if input.pressed("pause") => screen.set(Screen::Pause),
        Screen::Pause if input.pressed("pause") => screen.set(Screen::Play),
        _ => {}
    }
    for event in events.iter() {
        let (name, value) = (event.name.as_str(), event.value);
        match name {
            "volume" => commands.run(move |world| named::<SoundBus>(world, "master").map(|bus| bus.volume = value)),
            "restart" | "again" => commands.run(restart),
            _ => {}
        }
        if ["play", "resume", "restart", "again"].contains(&name) {
            screen.set(Screen::Play);
        }
    }
    if let Some(best) = storage.receive().and_then(|stored| stored.value.as_f64()) {
        run.best = best as f32;
    }
}

fn read_out(run: Res<Run>, mut readouts: Query<(&Readout, &mut Text)>) {
    for (readout, mut text) in &mut readouts {
        let value = match readout.of {
            Figure::Coins => run.coins.to_string(),
            Figure::Time => format!("{:.1} s", run.seconds),
            Figure::Best if run.best > 0.0 => format!("Best time: {:.1} s", run.best),
            Figure::Best => "No best time yet".into(),
        };
        if text.value != value {
            text.value = value;
        }
    }
}

/// Sets the UI and the sound as the new screen wants them.
fn show(world: &mut World) -> Result<()> {
    let screen = world.resource::<State<Screen>>()?.get();
    for (shown, mut visibility) in &mut world.query::<(&ShownIn, &mut Visibility), ()>()? {
        *visibility = if shown.screen == screen { Visibility::INHERITED } else { Visibility::HIDDEN };
    }
    named::<SoundBus>(world, "effects")?.paused = screen == Screen::Pause;
    named::<SoundBus>(world, "music")?.low_pass = if screen == Screen::Pause { 500.0 } else { 20_000.0 };
    Ok(())
}

fn celebrate(world: &mut World) -> Result<()> {
    let run = world.resource_mut::<Run>()?;
    if run.best == 0.0 || run.seconds < run.best {
        run.best = run.seconds;
        let best = run.best.into();
        world.resource_mut::<Storage>()?.write("best", &best)?;
    }
    Ok(())
}

/// Spawns the first level afresh.
fn restart(world: &mut World) -> Result<()> {
    let scene = world.resource::<Assets>()?.find("levels/meadow.scene.json")?;
    world.despawn(world.find("level")?)?;
    world.spawn((Name::new("level"), SceneInstance::new(scene)))?;
    let run = world.resource_mut::<Run>()?;
    (run.coins, run.seconds, run.finished) = (0, 0.0, 0);
    Ok(())
}

fn named<'w, T: Component>(world: &'w mut World, name: &str) -> Result<&'w mut T> {
    world.get_mut(world.find(name)?)
}
