//! `oriel render`.

use std::path::{Path, PathBuf};

use oriel::prelude::{Handle, Scene, Tonemap, Vec3};
use oriel_assets::Equirect;
use oriel_core::{Asset, Error, Result, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use super::cook::{schemas_for, settle};
use crate::{
    Context, files,
    project::LARGEST_SIDE,
    viewer::{Backdrop, Drawn, Lens, Moment, Viewer},
};

arguments!(Render {
    /// A model, a tile map or a scene file.
    file: PathBuf = Parameter::positional("FILE", Kind::Text).required(),
    /// The picture to write.
    out: PathBuf = Parameter::option("PNG", Kind::Text).required(),
    /// Its size in pixels; 768x768 by default.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
    /// Lights the subject with this equirectangular map, as radiance at exposure 1, and adds no other light.
    env: Option<PathBuf> = Parameter::option("HDR", Kind::Text),
    /// Where the camera is. By default, as near as shows the whole subject from the front, right and above, or failing that from opposite.
    eye: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// What the camera faces; by default, the subject.
    look_at: Option<Vec3> = Parameter::option("X,Y,Z", Kind::Point),
    /// The full vertical angle of view; 45 by default.
    fov: Option<f32> = Parameter::option("DEG", Kind::Number(0.001, 179.0)),
    /// The tone curve; `aces` by default with `--env`, else `neutral`.
    tonemap: Option<String> = Parameter::option("aces|agx|neutral|linear", Kind::Choice(&["aces", "agx", "neutral", "linear"])),
    /// How many frames the picture is the mean of, which smooths edges and noise; 8 by default. Below 4 it is a quick draft, with no indirect shadows, bounce or reflections.
    samples: Option<u32> = Parameter::option("N", Kind::Whole(1, 256)),
    /// What is behind the subject; `plain` grey by default.
    background: Option<String> = Parameter::option("sky|transparent|plain", Kind::Choice(&["sky", "transparent", "plain"])),
    /// The moment of its animation, which loops past its end. By default, it is in its rest pose.
    time: Option<f32> = Parameter::option("S", Kind::Number(0.0, 1e9)),
    /// The clip that `--time` plays, by its name or the end of that. By default, the first, with any that move other things.
    clip: Option<String> = Parameter::option("NAME", Kind::Text),
});

pub fn operation() -> Operation<Context> {
    Operation::new("render", "Draws a model or a scene file.", render)
        .with_description(
            "It needs no project and writes nothing beside the file. The file's cameras are ignored and its lights are \
             kept; a sun and an environment are added where it has none. The reply has the `picture`, its `width` and \
             `height`, the `eye` and `lookAt` that were used, the `errors` that it survived, and cooking's `warnings`.",
        )
        .with_example("oriel render Fox.glb --out fox.png --eye=-150,80,150 --look-at=0,40,0")
}

fn render(context: &Context, render: Render) -> Result<Reply> {
    render.check()?;
    let (scratch, out) = (files::scratch()?, files::absolute(&render.out)?);
    let sources: Vec<&Path> = [&render.file].into_iter().chain(&render.env).map(PathBuf::as_path).collect();
    let of_game = Default::default();
    let (catalog, guids, report) =
        oriel_cook::cook_files(&sources, scratch.path(), schemas_for(context, &render.file, &of_game)?)?;
    let warnings = settle(report)?.warnings;
    for ((source, &guid), wanted) in sources.iter().zip(&guids).zip([Scene::KIND, Equirect::KIND]) {
        let (asset, found) = (source.display().to_string(), catalog.get(guid).expect("it was cooked").kind.clone());
        if found != wanted {
            let error = Error::from(codes::AssetWrongKind { asset: asset.clone(), wanted: wanted.into(), found });
            return Err(error.with_hint("`FILE` is a model or a scene, and `--env` an `.hdr` picture").in_file(asset));
        }
    }

    let viewport @ [width, height] = render.size.unwrap_or([768, 768]);
    let fov_degrees = render.fov.unwrap_or(45.0);
    let time = render.time.or(render.clip.as_ref().map(|_| 0.0));
    let moment = time.map(|time| Moment::new(&catalog, scratch.path(), guids[0], time, render.clip.as_deref()));
    let viewer = Viewer {
        moment: moment.transpose()?,
        file: render.file.display().to_string(),
        cooked: scratch.path().into(),
        scene: Handle::new(guids[0]),
        viewport,
        keeps_exposure: ["json", "ts", "js"]
            .iter()
            .any(|own| render.file.extension().is_some_and(|it| it.eq_ignore_ascii_case(own))),
        components: of_game.take(),
        environment: guids.get(1).copied().map(Handle::new),
        lens: Lens {
            eye: render.eye,
            target: render.look_at,
            fov_degrees,
            aspect: width as f32 / height as f32,
            opposite: false,
        },
        tonemap: match (render.tonemap.as_deref(), &render.env) {
            (Some("aces"), _) | (None, Some(_)) => Tonemap::Aces,
            (Some("agx"), _) => Tonemap::Agx,
            (Some("linear"), _) => Tonemap::Linear,
            _ => Tonemap::Neutral,
        },
        samples: Some(render.samples.unwrap_or(8)),
        backdrop: match render.background.as_deref() {
            Some("sky") => Backdrop::Sky,
            Some("transparent") => Backdrop::Transparent,
            _ => Backdrop::Plain,
        },
    };
    let Drawn { png, view, errors } = viewer.picture()?;
    files::write(&out, png)?;

    let point = |point: Vec3| point.to_array().map(oriel_core::schema::float_value);
    let (out, eye, look_at) = (out.to_string_lossy(), point(view.eye), point(view.target));
    let value = json!({
        "picture": out, "width": width, "height": height, "eye": eye, "lookAt": look_at,
        "errors": errors, "warnings": warnings,
    });
    Ok(Reply { value, text: format!("Picture: {out}") })
}

impl Render {
    fn check(&self) -> Result<()> {
        let usage =
            |reason: &str| Err(Error::from(codes::Usage { reason: reason.into() }).with_hint("change one of them"));
        if self.eye.is_some() && self.eye == self.look_at {
            return usage("`--eye` and `--look-at` are the same point");
        }
        let overwrites =
            |source: &PathBuf| matches!((source.canonicalize(), self.out.canonicalize()), (Ok(a), Ok(b)) if a == b);
        if [&self.file].into_iter().chain(&self.env).any(overwrites) {
            return usage("`--out` names a file that is to be read");
        }
        Ok(())
    }
}
