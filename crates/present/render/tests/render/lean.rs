//! What is left of the shaders in a shipped game.

use oriel_core::lean::wgsl_for;

#[test]
fn lines_between_marks_stay_only_for_a_game_that_may_meet_their_names() {
    let text = "a\n    // #if One Two\n    b // why\n    // #end\nc\n";
    for (words, left) in [
        ("*", "a\nb \nc\n"),
        ("two,", "a\nb \nc\n"),
        ("twofold,", "a\nc\n"),
        ("*one,", "a\nb \nc\n"),
        ("*one,two,", "a\nc\n"),
    ] {
        let (bytes, length) = wgsl_for::<64>(text, words);
        assert_eq!(str::from_utf8(&bytes[..length]), Ok(left));
    }
}

#[test]
fn a_lit_shader_is_valid_whichever_features_are_left_out() {
    let read = |file| std::fs::read_to_string(format!("{}/src/passes/{file}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let whole = [oriel_shade::LIT.to_owned(), read("mesh.wgsl"), read("layered.wgsl")].concat();
    let air = ["AmbientOcclusion,", "LightProbe,", "ReflectionProbe,", "Fog,", "VolumetricFog,"];
    for words in
        ["", "material,", "Shadows,", "SpotLight,", "AreaLight,", "*", oriel_core::lean::COMMON].into_iter().chain(air)
    {
        let (bytes, length) = wgsl_for::<200_000>(&whole, words);
        assert_eq!(oriel_shade::fault_in(str::from_utf8(&bytes[..length]).unwrap()), None, "with `{words}`");
    }
}
