//! Opening, closing, finding and listing targets: Play and the previews.

use std::time::Instant;

use oriel_core::{Code, Error, Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments, fitted};

use super::{PLAY, Workspace, preview::Preview};
use crate::{
    project::LARGEST_SIDE,
    session::{Session, misuse},
};

/// Each has a process and a GPU device.
const MOST_PREVIEWS: usize = 8;
const DEFAULT_NAME: &str = "preview";
/// The seconds that a target has to say how it stands.
const GLANCE: f64 = 5.0;

arguments!(Open {
    /// Its path under `assets/`, or its GUID.
    asset: String = Parameter::positional("ASSET", Kind::Text).required(),
    /// What `--on` calls it; `preview` by default. It replaces one of that name.
    name: Option<String> = Parameter::option("NAME", Kind::Text),
    /// Its viewport; 640x480 by default.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
});

arguments!(Close {
    /// Its name, or its `target`; `preview` by default.
    target: Option<String> = Parameter::positional("TARGET", Kind::Text),
});

arguments!(Nothing {});

pub fn operations() -> Vec<Operation<Workspace>> {
    vec![
        Operation::new("workspace", "Lists the session's targets, and the scenes that are not saved.", workspace)
            .with_description(
                "The reply has `session`, `project`, `name`, the first `scene`, `targets`, `unsaved`, the `conflicts` \
                 among those, the next `undo` and `redo`, the first `problems`, and a `revision` that every cook and \
                 edit changes. A target has its `name`, `target`, `state`, `tick`, `hash`, `size`, `pid` and count of \
                 `frames`. A preview also has its `asset` and `kind`, the `version` in its last frame, the `latest`, \
                 whether that is a `draft`, and the code of any `problem`.",
            )
            .with_example("oriel workspace"),
        Operation::new("preview open", "Shows an asset in a World of its own, with none of the game's code.", open)
            .with_description("It returns after the first frame. The reply is a target, as `workspace` lists them.")
            .with_example("oriel preview open models/Fox.glb --name fox"),
        Operation::new("preview close", "Ends a preview.", close)
            .with_description("It returns once its process has gone. The reply has the target that was `closed`.")
            .with_example("oriel preview close fox"),
    ]
}

impl Workspace {
    pub(super) fn target(&self, name: &str, generation: u64) -> String {
        format!("{name}@{}.{generation}", self.guard.identity)
    }

    pub(super) fn play_target(&self) -> String {
        self.target(PLAY, self.play.player().generation)
    }

    /// The place of the preview that a target's name means, or none for Play.
    fn place(&self, target: &str) -> Result<Option<usize>> {
        let (name, previews) = (target.split('@').next().unwrap_or_default(), self.previews.borrow());
        let names = || previews.iter().map(|preview| preview.name.as_str()).chain([PLAY]);
        let place = names().position(|it| it == name).ok_or_else(|| {
            let targets = names().map(String::from).collect();
            Error::from(codes::UnknownTarget { target: name.into(), targets }).with_nearest(name, names())
        })?;
        Ok((place < previews.len()).then_some(place))
    }

    /// Fails if a target names a generation, and that is not the one in this place.
    fn check_generation(&self, target: &str, place: Option<usize>) -> Result<Option<usize>> {
        let now = place.map_or_else(|| self.play_target(), |place| self.previews.borrow()[place].target.clone());
        match target.contains('@') && target != now {
            true => Err(codes::StaleTarget { target: target.into(), now }.into()),
            false => Ok(place),
        }
    }

    /// Like [`Self::place`], for a request that is to run there.
    pub(super) fn resolve(&self, target: &str) -> Result<Option<usize>> {
        let place = self.place(target)?;
        place.map(|place| self.bring_up_to_date(&mut self.previews.borrow_mut()[place])).transpose()?;
        self.check_generation(target, place)
    }
}

/// How a target stands. One that does not answer is `busy`, and one that cannot has `ended`.
fn describe(session: &Session, name: &str, target: String) -> Value {
    let glance = || session.within(Instant::now(), GLANCE, "an answer", || session.ask("glance", Value::Null));
    let is_behind = session.player().is_behind();
    let stands = match (!is_behind).then(glance) {
        Some(Ok(stands)) => stands,
        Some(Err(error)) if error.code != Code::TargetTimeout => json!({ "state": "ended" }),
        _ => json!({ "state": "busy" }),
    };
    let mut item = json!({ "name": name, "target": target, "pid": session.player().pid() });
    stands.as_object().into_iter().flatten().for_each(|(key, value)| item[key] = value.clone());
    item
}

fn describe_preview(preview: &mut Preview) -> Value {
    let mut item = describe(&preview.session, &preview.name, preview.target.clone());
    preview.size = serde_json::from_value(item["size"].clone()).unwrap_or(preview.size);
    (item["asset"], item["kind"]) = (json!(preview.row.path), json!(preview.row.kind));
    item["draft"] = preview.drafts.contains_key(&preview.row.guid).into();
    item
}

fn workspace(workspace: &Workspace, _: Nothing) -> Result<Reply> {
    let (play, mut targets) = (&workspace.play, vec![describe(&workspace.play, PLAY, workspace.play_target())]);
    for preview in workspace.previews.borrow_mut().iter_mut() {
        preview.session.catch_up()?;
        let answers = preview.session.player().is_ready() && !preview.session.player().is_behind();
        if let Some(Err(error)) = answers.then(|| workspace.bring_up_to_date(preview)) {
            preview.session.player().report(error, None);
        }
        targets.push(describe_preview(preview));
    }
    if !workspace.drafts.borrow().open.is_empty() {
        // It looks at their files after a cook.
        workspace.contents()?;
    }
    let (drafts, settings) = (workspace.drafts.borrow(), &play.project.settings);
    let conflicts = Vec::from_iter(drafts.open.iter().filter(|it| it.1.conflict).map(|it| it.0));
    let problems = Vec::from_iter(play.problems.borrow().iter().take(2).map(|error| fitted(json!(error), 1000)));
    Ok(Reply::of(json!({
        "session": workspace.guard.identity, "project": play.project.root.to_string_lossy(), "name": settings.name,
        "scene": settings.scene, "revision": play.cooks.get() + drafts.serial, "targets": targets,
        "unsaved": drafts.unsaved(), "conflicts": conflicts, "undo": drafts.done.last().map(|step| &step.what),
        "redo": drafts.undone.last().map(|step| &step.what), "problems": problems,
    })))
}

fn open(workspace: &Workspace, Open { asset, name, size }: Open) -> Result<Reply> {
    let name = name.unwrap_or(DEFAULT_NAME.into());
    if name == PLAY || name.len() > 64 || name.contains('@') {
        let wanted = format!("up to 64 bytes with no `@`, other than `{PLAY}`");
        return Err(codes::InvalidValue { field: "NAME".into(), wanted, found: name }.into());
    }
    if workspace.previews.borrow().iter().filter(|other| other.name != name).count() >= MOST_PREVIEWS {
        let (what, limit) = ("previews".into(), MOST_PREVIEWS as u64);
        return Err(Error::from(codes::LimitExceeded { what, found: limit + 1, limit }).with_hint("close one"));
    }
    let mut preview = workspace.start_preview(&name, &asset, size.unwrap_or([640, 480]), workspace.play.owner.get())?;
    let reply = describe_preview(&mut preview);
    let mut previews = workspace.previews.borrow_mut();
    previews.retain(|other| other.name != name);
    previews.push(preview);
    Ok(Reply::of(reply))
}

fn close(workspace: &Workspace, Close { target }: Close) -> Result<Reply> {
    let target = target.unwrap_or(DEFAULT_NAME.into());
    let place = workspace.check_generation(&target, workspace.place(&target)?)?;
    let place = place.ok_or_else(|| misuse("Play ends with its session", "use `oriel dev stop`"))?;
    let Preview { target, session, .. } = workspace.previews.borrow_mut().remove(place);
    // This kills its process, and waits for that.
    drop(session);
    Ok(Reply::of(json!({ "closed": target })))
}
