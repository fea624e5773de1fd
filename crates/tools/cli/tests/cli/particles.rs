//! Particle effects, from their files to the picture.

use oriel::prelude::*;
use serde_json::{Value, json};

use crate::{
    features::{BLACK, GREEN, RED, Set, WHITE, problem, project},
    support::Session,
};

/// An effect of one emitter of white squares a metre across, which last for two seconds, with these changes.
fn effect(changes: Value) -> Value {
    let mut emitter = json!({ "lifetime": 2, "size": 1, "billboard": { "round": false } });
    changes.as_object().unwrap().iter().for_each(|(key, value)| emitter[key] = value.clone());
    json!({ "emitters": { "it": emitter } })
}

fn once(mut changes: Value) -> Value {
    changes["bursts"] = json!([{ "count": 1 }]);
    effect(changes)
}

fn set(effects: &[(&str, Value)], files: &[(&str, &str)]) -> Set {
    let texts = Vec::from_iter(effects.iter().map(|(name, it)| (format!("{name}.particles.json"), it.to_string())));
    Set::new(&Vec::from_iter(texts.iter().map(|it| (it.0.as_str(), it.1.as_str())).chain(files.iter().copied())))
}

impl Set {
    fn play(&mut self, name: &str, x: f32, y: f32) -> Entity {
        let effect = self.find(&format!("{name}.particles.json"));
        self.world().spawn((Transform::at(vec3(x, y, 0.0)), ParticlePlayer::new(effect))).unwrap()
    }

    fn player(&mut self, entity: Entity, change: impl FnOnce(&mut ParticlePlayer)) {
        change(self.world().get_mut::<ParticlePlayer>(entity).unwrap());
    }
}

#[test]
fn forces_and_curves_move_and_colour_a_particle_as_they_say() {
    let mut set = set(
        &[
            (
                "fall",
                once(
                    json!({ "direction": [1, 0, 0], "speed": 2, "gravity": [0, -4, 0], "colorOverLife": [[1, 0, 0], { "at": 0.4, "value": [0, 1, 0] }] }),
                ),
            ),
            ("blow", once(json!({ "drag": 60, "wind": [-3, 0, 0], "sizeOverLife": [0, 4] }))),
            ("pull", once(json!({ "attract": { "position": [0, -9, 0], "strength": 4 }, "color": [1, 0, 0] }))),
        ],
        &[],
    );
    set.play("fall", 0.0, 0.0);
    set.play("blow", 0.0, 2.0);
    set.play("pull", -2.0, 0.0);
    assert_eq!(set.step(1).colors([(0.0, 0.0), (-2.0, 0.0), (0.3, 2.3)]), [RED, RED, BLACK]);
    let places = [(2.0, -2.0), (2.0, -1.2), (2.8, -2.0), (-2.2, 2.8), (-1.7, 2.0), (-2.0, -2.0), (0.0, 0.0)];
    assert_eq!(set.step(60).colors(places), [GREEN, BLACK, BLACK, WHITE, BLACK, RED, BLACK]);
    assert!(set.renderer.pass_times().any(|(name, _)| name == "simulate it"));
    assert!(set.step(61).draw().pixels.iter().all(|pixel| pixel[..3] == BLACK), "each lasts for its lifetime");
}

#[test]
fn shapes_and_cones_fill_what_they_say_and_no_more() {
    let burst = |mut changes: Value| {
        (changes["bursts"], changes["size"], changes["planar"]) = (json!([{ "count": 600 }]), json!(0.4), json!(true));
        effect(changes)
    };
    let mut set = set(
        &[
            ("ring", burst(json!({ "shape": { "sphere": 1.5, "surface": true } }))),
            ("disc", burst(json!({ "shape": { "disc": 1.5 } }))),
            ("frame", burst(json!({ "shape": { "box": [3, 2, 1], "surface": true } }))),
            ("fan", burst(json!({ "spreadDegrees": 30, "speed": [0, 30] }))),
        ],
        &[],
    );
    for (name, x, y) in [("ring", -2.0, 2.0), ("disc", 2.0, 2.0), ("frame", -2.0, -2.0), ("fan", 2.0, -3.5)] {
        set.play(name, x, y);
    }
    let inside =
        [(-0.5, 2.0), (-2.0, 3.5), (2.0, 2.0), (3.0, 2.5), (-3.5, -2.0), (-2.0, -1.0), (2.0, -1.5), (2.7, -1.5)];
    assert_eq!(set.step(7).colors(inside), [WHITE; 8]);
    assert_eq!(
        set.colors([(-2.0, 2.0), (3.6, 3.6), (-2.0, -2.0), (-2.0, -3.7), (3.3, -2.8), (2.0, -0.05)]),
        [BLACK; 6]
    );
}

#[test]
fn the_picture_is_the_same_whenever_frames_were_drawn_and_after_a_loss_or_a_restore() {
    let swirl = json!({ "rate": 90, "lifetime": [0.2, 0.5], "size": 0.3, "speed": 5, "spreadDegrees": 180, "noise": { "strength": 20 }, "vortex": {}, "trail": {} });
    let mut set = set(&[("swirl", effect(swirl))], &[]);
    let emitter = set.play("swirl", 0.0, 0.0);
    let start = set.world().snapshot().unwrap();
    let run = |set: &mut Set, every: u32| {
        set.world().restore(&start).unwrap();
        for tick in 1..=50 {
            set.world().insert(emitter, Transform::at(Vec3::X * tick as f32 / 25.0)).unwrap();
            set.step(1);
            if tick % every == 0 {
                set.draw();
            }
        }
        (set.draw(), set.app.hash())
    };
    let (often, seldom) = (run(&mut set, 3), run(&mut set, 100));
    assert!(often == seldom && often.0.pixels.iter().filter(|pixel| pixel[0] > 128).count() > 30);
    let end = set.world().snapshot().unwrap();
    set.lose_device();
    assert!(set.draw() == often.0);
    assert!(set.step(9).draw() != often.0);
    set.world().restore(&end).unwrap();
    assert!(set.draw() == often.0);
}

#[test]
fn a_player_starts_stops_emits_sets_parameters_and_despawns() {
    let mut steady = effect(json!({ "rate": 60, "lifetime": 0.1, "color": "$tint" }));
    steady["parameters"] = json!({ "tint": "color" });
    let mut looped = once(json!({ "lifetime": 0.1, "space": "local" }));
    (looped["duration"], looped["loop"]) = (json!(0.2), json!(true));
    let mut set = set(&[("steady", steady), ("puff", once(json!({ "lifetime": 0.1 }))), ("looped", looped)], &[]);
    let [steady, puff, looped] =
        [("steady", -2.0), ("puff", 0.0), ("looped", 2.0)].map(|(name, x)| set.play(name, x, 0.0));
    let places = [(-2.0, 0.0), (0.0, 0.0), (2.0, 0.0)];
    assert_eq!(set.step(2).colors(places), [WHITE; 3]);
    set.player(steady, |it| it.set("tint", [0.0, 1.0, 0.0]));
    assert_eq!(set.step(8).colors(places), [GREEN, BLACK, BLACK]);
    assert!(!set.world().get::<ParticlePlayer>(puff).unwrap().playing);
    set.player(steady, |it| it.playing = false);
    set.player(puff, |it| (it.playing, it.despawn) = (true, true));
    assert_eq!(set.step(3).colors(places), [GREEN, WHITE, WHITE]);

    for (entity, x) in [(puff, 0.0), (looped, 2.0)] {
        set.world().insert(entity, Transform::at(vec3(x, 2.0, 0.0))).unwrap();
    }
    assert_eq!(set.step(1).colors([(0.0, 0.0), (0.0, 2.0), (2.0, 0.0), (2.0, 2.0)]), [WHITE, BLACK, BLACK, WHITE]);
    set.world().despawn(looped).unwrap();
    assert_eq!(set.step(8).colors(places), [BLACK; 3]);
    assert!(!set.world().contains(puff));
    assert!(set.renderer.pass_times().all(|(name, _)| name != "simulate it"), "one that is idle runs nothing");
    set.player(steady, |it| it.emit = 1);
    assert_eq!(set.step(1).colors(places), [GREEN, BLACK, BLACK]);

    set.player(steady, |it| it.set("tnit", [1.0]));
    let [error] = &set.step(3).app.take_errors()[..] else { panic!("it is reported once") };
    assert!(error.detail["component"] == "ParticlePlayer" && error.expected.contains("`tint`"), "{error}");
}

#[test]
fn an_effect_that_no_camera_sees_continues_pauses_or_restarts_with_one_hash() {
    let effects = ["continue", "pause", "restart"].map(|policy| {
        let mut it = once(json!({ "speed": 6 }));
        (it["whenCulled"], it["duration"]) = (json!(policy), json!(5));
        it["bounds"] = json!({ "min": [-1, -1, -1], "max": [1, 9, 1] });
        (policy, it)
    });
    let mut set = set(&effects, &[]);
    for ((name, _), x) in effects.iter().zip([-2.0, 0.0, 2.0]) {
        set.play(name, x, -3.0);
    }
    let (camera, start) = (set.world().find("camera").unwrap(), set.world().snapshot().unwrap());
    let mut look_away = |by: f32| {
        set.world().restore(&start).unwrap();
        for (x, ticks) in [(0.0, 20), (by, 30), (0.0, 11)] {
            set.world().insert(camera, Transform::at(vec3(x, 0.0, 5.0))).unwrap();
            set.step(ticks);
        }
        (set.colors([(-2.0, 3.0), (0.0, 0.0), (2.0, -2.0)]), set.app.hash())
    };
    let (away, near) = (look_away(20.0), look_away(0.5));
    assert_eq!([away.0, near.0], [[WHITE; 3], [WHITE, BLACK, BLACK]]);
    assert_eq!(away.1, near.1);
}

#[test]
fn sorting_gives_what_a_depth_test_would() {
    let own = "import \"builtin:particles\" as particles;
        fn spawn(born: particles::Particle) -> particles::Particle { var it = born; it.position.z = particles::random(it, 0u) * 8.0 - 4.0; return it; }
        fn update(it: particles::Particle, seconds: f32) -> particles::Particle { var next = it; next.position.x += seconds * 120.0; return next; }
        fn look(it: particles::Particle, given: particles::Look) -> particles::Look {
            var look = given;
            look.color = vec4f(particles::random(it, 1u), particles::random(it, 2u), 1.0, 1.0);
            return look;
        }";
    let cloud = |key: &str, value: Value| {
        effect(
            json!({ "bursts": [{ "count": 1500 }], "size": 0.4, "shape": { "box": [5, 8, 0] }, "shader": "own.wgsl", key: value }),
        )
    };
    let effects = [
        ("tested", cloud("blend", json!("opaque"))),
        ("sorted", cloud("sorted", json!(true))),
        ("plain", cloud("sorted", json!(false))),
    ];
    let mut set = set(&effects, &[("own.wgsl", own)]);
    let start = set.world().snapshot().unwrap();
    let [tested, sorted, plain] = effects.map(|(name, _)| {
        set.world().restore(&start).unwrap();
        set.play(name, 0.0, 0.0);
        set.step(2).draw()
    });
    assert!(sorted == tested && plain != tested);
    assert_eq!([sorted.at(10, 16)[2], sorted.at(30, 16)[2]], [0, 255], "`update` has moved them");
}

#[test]
fn particles_meet_the_depth_of_the_picture() {
    let shot = |collision: Value| {
        once(
            json!({ "direction": [0.25, 0, -1], "speed": 8.25, "collision": collision, "shape": { "offset": [0, 0, 2] } }),
        )
    };
    let effects = [
        ("through", shot(Value::Null)),
        ("bounce", shot(json!({ "bounce": 1, "friction": 0 }))),
        ("stick", shot(json!({ "bounce": 0.01, "friction": 1 }))),
        ("kill", shot(json!({ "kill": true }))),
        ("soft", once(json!({ "soft": 2, "shape": { "offset": [0, 0, 1] } }))),
    ];
    let mut set = set(&effects, &[("wall.material.json", r#"{ "baseColor": [0, 0, 0], "unlit": true }"#)]);
    let wall = MeshRenderer::new(BuiltinMesh::Quad).with_material(set.find("wall.material.json"));
    set.world().spawn((wall, Transform::default().with_scale(Vec3::splat(9.0)))).unwrap();
    for ((name, _), y) in effects.iter().zip([3.0, 1.5, 0.0, -1.5, -3.0]) {
        set.play(name, 0.0, y);
    }
    let places = [(1.3, 3.0), (1.7, 1.5), (0.5, 0.0), (1.7, 0.0), (0.5, -1.5), (1.7, -1.5)];
    assert_eq!(set.step(45).colors(places), [BLACK, WHITE, WHITE, BLACK, BLACK, BLACK]);
    assert!(matches!(set.colors([(0.0, -3.0)]), [[187 | 188, ..]]), "half faded, at half its softness");
}

#[test]
fn trails_stretches_meshes_and_frames_are_drawn_and_order_places_them_among_blended_surfaces() {
    let flying = |mut changes: Value| {
        (changes["direction"], changes["speed"]) = (json!([1, 0, 0]), json!(10));
        once(changes)
    };
    let effects = [
        ("trail", flying(json!({ "billboard": null, "trail": { "seconds": 0.4, "width": 1.6 } }))),
        ("streak", flying(json!({ "billboard": { "stretch": 0.2, "round": false } }))),
        ("ball", flying(json!({ "billboard": null, "mesh": "builtin:sphere", "size": 2, "lit": false }))),
        (
            "flip",
            once(
                json!({ "lifetime": 0.8, "billboard": { "frames": [2, 1] }, "texture": { "texture": "pair.png", "nearest": true } }),
            ),
        ),
    ];
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbImage::from_raw(2, 1, [RED, GREEN].concat())
        .unwrap()
        .write_to(&mut png, image::ImageFormat::Png)
        .unwrap();
    let veil = r#"{ "baseColor": [1, 1, 1], "unlit": true, "alphaMode": "blend" }"#;
    let texts = effects.each_ref().map(|(name, it)| (format!("{name}.particles.json"), it.to_string()));
    let files = texts.iter().map(|it| (it.0.as_str(), it.1.as_bytes()));
    let mut set = Set::new(&Vec::from_iter(
        files.chain([("pair.png", &png.get_ref()[..]), ("veil.material.json", veil.as_bytes())]),
    ));
    let [.., flip] = [0, 1, 2, 3].map(|nth| set.play(effects[nth].0, -3.0, 3.0 - 2.0 * nth as f32));
    assert_eq!(set.step(1).colors([(-3.0, -3.0)]), [RED]);
    assert_eq!(set.step(30).colors([(1.6, 3.4), (0.0, 3.1), (0.8, 1.0), (3.2, 1.0), (2.7, -1.0)]), [WHITE; 5]);
    assert_eq!(set.colors([(-1.0, 3.6), (-2.6, 3.0), (2.4, 3.0), (0.2, 1.0), (2.9, -1.9)]), [BLACK; 5]);

    let veil = MeshRenderer::new(BuiltinMesh::Quad).with_material(set.find("veil.material.json"));
    set.world().spawn((veil, Transform::at(vec3(-3.0, -3.0, 0.0)))).unwrap();
    assert_eq!(set.colors([(-3.0, -3.0)]), [GREEN]);
    set.world().get_mut::<RenderFeature>(flip).unwrap().order = -1;
    assert_eq!(set.colors([(-3.0, -3.0)]), [WHITE]);
}

#[test]
fn a_mistake_in_an_effect_is_named_where_it_was_made() {
    for (emitter, said) in [
        (r#""gravty": [0, 1, 0]"#, "did you mean `gravity`"),
        (r#""lifetime": [1, 100]"#, "from 0.001 to 60"),
        (r#""speed": "$fast""#, "a parameter of type `f32`"),
        (r#""lifetime": [2, 1]"#, "the least and then the most for `lifetime`, but found [2,1]"),
        (r#""rate": "$fast""#, "`ParticlePlayer.rate`"),
        (r#""rate": 1e7"#, "particles in one emitter"),
        (r#""sizeOverLife": [{ "at": 0.5, "value": 1 }, { "at": 0.2, "value": 1 }]"#, "from 0.5 to 1"),
        (r#""texture": "none.png""#, "asset-not-found"),
        (r#""shader": "own.wgsl""#, "`fn spawn`"),
    ] {
        let file = format!("{{ \"emitters\": {{\n\"it\": {{ {emitter} }} }} }}");
        let found = problem(&[("it.particles.json", &file), ("own.wgsl", "fn other() {}")]);
        assert!(found.contains("it.particles.json:2") && found.contains(said), "{found}");
    }
}

#[test]
fn a_hook_with_another_signature_is_named_in_its_own_file() {
    let file = once(json!({ "shader": "own.wgsl" })).to_string();
    let cook = |hook: &str| {
        let own = format!("import \"builtin:particles\" as p; alias Dot = p::Particle;\n{hook}");
        problem(&[("it.particles.json", &file), ("own.wgsl", &own)])
    };
    for (hook, wanted) in [
        ("fn update(b: p::Particle) -> p::Particle { return b; }", "fn update(particles::Particle, f32) ->"),
        ("fn spawn(b: p::Particle) {}", "fn spawn(particles::Particle) -> particles::Particle"),
        (
            "fn look(a: p::Look, b: p::Particle) -> p::Look { return a; }",
            "fn look(particles::Particle, particles::Look)",
        ),
    ] {
        let found = cook(hook);
        assert!(
            ["invalid-shader assets/own.wgsl:2", wanted, "particles.md"].iter().all(|it| found.contains(it)),
            "{found}"
        );
    }
    assert_eq!(cook("fn update(b: Dot, seconds: f32,) -> p::Particle { return b; }").trim(), ":null");
}

#[test]
fn a_frame_shows_nothing_of_its_neighbours_at_any_size() {
    // The second of three by two frames is red, and the rest are green.
    let sheet = image::RgbImage::from_fn(72, 48, |x, y| if x / 24 == 1 && y < 24 { RED } else { GREEN }.into());
    let mut png = std::io::Cursor::new(Vec::new());
    sheet.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let flip =
        once(json!({ "lifetime": 0.6, "space": "local", "billboard": { "frames": [3, 2] }, "texture": "sheet.png" }));
    let mut set = Set::new(&[("flip.particles.json", flip.to_string().into_bytes()), ("sheet.png", png.into_inner())]);
    let flip = set.play("flip", 0.0, 0.0);
    set.step(7);
    for size in [7.77, 2.3, 0.8, 0.4] {
        set.world().insert(flip, Transform::at(vec3(0.1, 0.1, 0.0)).with_scale(Vec3::splat(size))).unwrap();
        let pixels = set.step(1).draw().pixels;
        assert!(pixels.iter().any(|it| it[..3] == RED) && pixels.iter().all(|it| it[1] == 0), "{size}");
    }
}

#[test]
fn why_says_what_keeps_particles_and_features_out_and_that_it_cannot_see_them() {
    let mut steady = effect(json!({ "rate": 60, "lifetime": 0.05 }));
    steady["bounds"] = json!({ "min": [-1, -1, -1], "max": [1, 1, 1] });
    let project = project(&[
        ("it.particles.json", steady.to_string().as_str()),
        ("idle.feature.json", r#"{ "shader": "it.wgsl", "passes": { "go": { "at": "step", "workgroups": 1 } } }"#),
        ("filter.feature.json", r#"{ "shader": "it.wgsl" }"#),
        (
            "it.wgsl",
            "@compute @workgroup_size(1) fn go() {} @fragment fn fragment() -> @location(0) vec4f { return vec4f(); }",
        ),
    ]);
    let (player, far) = (json!({ "effect": "it.particles.json" }), json!({ "position": [50, 0, 0] }));
    let cases = [
        (json!({ "ParticlePlayer": player }), json!([null, "drawn-by-feature"])),
        (json!({ "ParticlePlayer": player, "Visibility": { "state": "hidden" } }), json!([false, "hidden"])),
        (json!({ "ParticlePlayer": player, "Transform": far }), json!([false, "outside-frustum"])),
        (json!({ "ParticlePlayer": { "effect": "it.particles.json", "playing": false } }), json!([false, "stopped"])),
        (
            json!({ "RenderFeature": { "program": "filter.feature.json" }, "Transform": far }),
            json!([null, "drawn-by-feature"]),
        ),
        (json!({ "RenderFeature": { "program": "idle.feature.json" } }), json!([false, "no-mesh"])),
    ];
    let session = Session::start(project.path(), &["--no-gpu"]);
    for (nth, (components, wanted)) in cases.iter().enumerate() {
        let name = format!("it{nth}");
        session.run(&["spawn", &name, &components.to_string()]).value();
        session.run(&["step", "8"]).value();
        let reply = session.run(&["why", &name]).value();
        assert_eq!(json!([reply["visible"], reply["reason"]]), *wanted, "{components}: {reply}");
    }
}
