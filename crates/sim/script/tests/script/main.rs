//! Scripts in QuickJS, through an App. What a script can check by itself is in `web/suite`, which a browser
//! runs too.

mod failures;
mod kernels;
mod reload;
#[path = "../../../../host/app/tests/app/shelf.rs"]
#[allow(dead_code)]
mod shelf;

use std::{fs, path::Path};

use oriel_app::App;
use oriel_assets::Script;
use oriel_core::{Code, Error, Result, Value, json};
use oriel_link::Linker;
use oriel_plugin::Log;
use pollster::block_on;
use tempfile::TempDir;

use self::shelf::Shelf;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../..");

/// A project whose scripts are linked as they are saved, and an App that runs its game.
struct Game {
    folder: TempDir,
    shelf: Shelf,
    app: App,
}

impl Game {
    /// Not yet started.
    fn of(files: &[(&str, &str)], shelf: Shelf) -> Result<Self> {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(path, text)| write(folder.path(), path, text));
        for (path, _) in files.iter().filter(|(path, _)| *path == Script::GAME || path.ends_with(".plugin.ts")) {
            shelf.put(path, &Linker::new(folder.path()).file(Path::new(path))?);
        }
        let scene = shelf.rows.borrow().contains_key("main").then_some("main");
        let settings = scene.into_iter().fold(shelf.settings(), |settings, scene| settings.with_scene(scene));
        Ok(Self { app: App::with_settings(settings, oriel_app::script(Script::GAME))?, folder, shelf })
    }

    fn start(source: &str) -> Result<Self> {
        let mut game = Self::of(&[(Script::GAME, source)], Shelf::new([]))?;
        block_on(game.app.settle()).map(|()| game)
    }

    /// Saves a script that links, and gives what was reported as the game took it on.
    fn save(&mut self, path: &str, text: &str) -> Result<Vec<Error>> {
        self.cook(path, text).and_then(|()| self.take_on())
    }

    fn cook(&mut self, path: &str, text: &str) -> Result<()> {
        write(self.folder.path(), path, text);
        Linker::new(self.folder.path()).file(Path::new(path)).map(|script| _ = self.shelf.put(path, &script))
    }

    fn take_on(&mut self) -> Result<Vec<Error>> {
        block_on(self.app.refresh_content())?;
        block_on(self.app.settle())?;
        self.app.start()?;
        Ok(self.app.take_errors())
    }

    /// As a session steps.
    fn step(&mut self, ticks: u32) -> Result<()> {
        (0..ticks).try_for_each(|_| {
            oriel_script::checkpoint(self.app.world_mut()?);
            self.app.step_frame()
        })
    }

    fn eval(&mut self, code: &str) -> Result<Value> {
        oriel_script::evaluate(self.app.world_mut()?, &Linker::new(self.folder.path()).snippet(code)?)
    }

    fn log(&mut self) -> Vec<String> {
        Log::take(self.app.world_mut().unwrap()).iter().map(ToString::to_string).collect()
    }
}

fn write(folder: &Path, path: &str, text: &str) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), text).unwrap();
}

/// The code of an error and of each of its causes.
fn codes(error: &Error) -> Vec<Code> {
    std::iter::successors(Some(error), |error| error.cause.as_ref()).map(|error| error.code.clone()).collect()
}

#[test]
fn the_generated_part_of_the_oriel_module_is_current() -> Result<()> {
    let mut app = App::new(|scope| scope.world().register_event::<oriel_scene::AssetEvent>().map(drop))?;
    for (name, text) in oriel_script::typescript(app.world_mut()?, oriel_app::SCRIPT_FUNCTIONS) {
        let path = Path::new(ROOT).join("web/src/oriel/generated").join(name);
        if std::env::var_os("ORIEL_WRITE_DOCS").is_some() {
            fs::write(&path, &text).unwrap();
        }
        assert!(fs::read_to_string(path).unwrap() == text, "{name} is stale: run `./x docs`");
    }
    Ok(())
}

#[test]
fn the_example_of_the_manual_turns_a_scene_s_entity_as_rust_would() -> Result<()> {
    let source = "import { component, FixedUpdate, Transform, type Scope } from 'oriel';

const Spin = component('Spin', { speed: 'f32' });

export default function game(scope: Scope): void {
  scope.system(FixedUpdate, 'spin', { write: [Transform], read: [Spin] }, (rows, { fixedTime }) => {
    for (const row of rows) row.mut(Transform).rotateY(row.get(Spin).speed * fixedTime.delta);
  });
}";
    let scene = vec![shelf::entity("box", None, None, json!({ "Spin": { "speed": 1.5 } }))];
    let mut game = Game::of(&[(Script::GAME, source)], Shelf::new([("main", scene)]))?;
    game.step(60)?;

    let world = game.app.world()?;
    let turned = world.get::<oriel_scene::GlobalTransform>(oriel_scene::Hierarchy::find(world, "box")?)?.rotation();
    assert!(turned.abs_diff_eq(oriel_core::math::Quat::from_rotation_y(1.5), 1e-5), "{turned}");
    let schemas = oriel_script::schemas(&Linker::new(game.folder.path()).file(Path::new(Script::GAME))?)?;
    assert_eq!(schemas, [world.declaration(world.component_id("Spin")?).schema().clone()]);
    Ok(())
}

#[test]
fn the_suite_passes_with_one_hash_on_any_number_of_threads() -> Result<()> {
    let files = fs::read_dir(Path::new(ROOT).join("web/suite")).unwrap().map(|entry| entry.unwrap());
    let named = |file: fs::DirEntry| (format!("src/{}", file.file_name().display()), fs::read_to_string(file.path()));
    let files: Vec<_> = files.map(named).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text.as_deref().unwrap())).collect();
    let run = |threads| {
        let mut game = Game::of(&files, Shelf::new([]))?;
        game.app.world_mut()?.set_threads(threads);
        game.step(1)?;
        game.app.input(0, oriel_input::InputEvent::Press(oriel_input::Key::KeyD));
        game.step(9)?;
        assert_eq!(game.app.take_errors(), []);
        assert!(matches!(&game.log()[..], [line] if line.ends_with("tests passed")));
        Ok::<_, Error>((game.app.hash(), game.app.world()?.threads_started()))
    };
    let (alone, shared) = (run(1)?, run(3)?);
    assert_eq!((alone.0, alone.1, shared.1), (shared.0, 0, 2));
    Ok(())
}
