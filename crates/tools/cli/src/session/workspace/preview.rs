//! A preview: one asset, in a World and a process of its own.
//!
//! Invariant: it draws only when a picture is asked for, and takes on edits only when it is next used. One that is
//! started again is a new generation, to which nothing is carried over but its asset and its size.

use std::{collections::BTreeMap, rc::Rc};

use oriel_app::Launch;
use oriel_assets::Row;
use oriel_core::{Guid, Result, Value, json};
use oriel_native::Job;

use super::{Workspace, contents::Contents, stage};
use crate::{
    game::runtime,
    session::{Built, Plan, Player, Session},
};

pub struct Preview {
    pub name: String,
    /// Its name and its generation.
    pub target: String,
    pub owner: u64,
    pub row: Row,
    pub size: [u32; 2],
    pub session: Session,
    /// Those that it last took on.
    contents: Rc<Contents>,
    /// The serial of each draft that it shows.
    pub drafts: BTreeMap<Guid, u64>,
}

impl Workspace {
    /// Starts a preview, and waits for its first frame.
    pub(super) fn start_preview(&self, name: &str, asset: &str, size: [u32; 2], owner: u64) -> Result<Preview> {
        let (contents, project) = (self.contents()?, self.play.project.clone());
        let row = contents.assets.catalog().find(asset)?.clone();
        let (subject, mut plan) = (stage::subject(&row, &contents.builtin)?, Plan::session(&project));
        let (scene, own) =
            if subject.is_none() { (Some(row.guid.to_string()), &contents.own[..]) } else { (None, &[][..]) };
        let (data, draw) = (stage::data(&row, own), self.play.plan.job.launch.draw);
        let launch = Launch { scene, data, draw, viewport: size, followed: Some(0), ..plan.job.launch };
        plan.job = Job { launch, cooked: project.cooked(), ..Job::default() };

        let mut player = Player::new(plan.job.clone(), None, None)?;
        player.stopping = self.play.player().stopping.clone();
        player.launch(Built::Native(runtime::preview_command()?))?;
        player.await_ready()?;
        self.started.set(self.started.get() + 1);
        let (target, session) = (self.target(name, self.started.get()), Session::around(player, project, plan));
        let mut preview =
            Preview { name: name.into(), target, owner, row, size, session, contents, drafts: BTreeMap::new() };
        self.show_drafts(&mut preview)?;
        stage::arrange(&preview.session, &preview.row, subject)?;
        preview.session.ask("pose", Value::Null)?;
        preview.session.ask("resize", json!({ "size": size }))?;
        Ok(preview)
    }

    pub(super) fn reopen(&self, preview: &mut Preview) -> Result<()> {
        *preview = self.start_preview(&preview.name, &preview.row.guid.to_string(), preview.size, preview.owner)?;
        Ok(())
    }

    /// Gives a preview what has been cooked and edited since it was last used. It is started again if it was lost,
    /// or if it is of a scene and the game's components have changed.
    pub(super) fn bring_up_to_date(&self, preview: &mut Preview) -> Result<()> {
        let contents = self.contents()?;
        preview.session.catch_up()?;
        let is_stale = !Rc::ptr_eq(&contents, &preview.contents);
        if !preview.session.player().is_ready()
            || (is_stale && preview.row.kind == "scene" && contents.own != preview.contents.own)
        {
            return self.reopen(preview);
        }
        if is_stale {
            preview.session.ask("refresh", Value::Null)?;
            preview.contents = contents;
        }
        let before = preview.drafts.clone();
        self.show_drafts(preview)?;
        if is_stale || before != preview.drafts {
            preview.session.ask("pose", Value::Null)?;
            stage::yield_light(&preview.session);
        }
        Ok(())
    }

    fn show_drafts(&self, preview: &mut Preview) -> Result<()> {
        let (drafts, catalog) = (self.drafts.borrow(), preview.contents.assets.catalog());
        let unsaved = drafts.open.values().filter(|draft| draft.is_unsaved());
        let wanted = BTreeMap::from_iter(unsaved.map(|draft| (draft.row.guid, &draft.cooked)));
        let over = preview.drafts.keys().filter(|guid| !wanted.contains_key(guid)).map(|guid| (guid, &[][..]));
        let new = wanted.iter().filter(|(guid, cooked)| preview.drafts.get(guid) != Some(&cooked.0));
        for (guid, bytes) in over.chain(new.map(|(guid, cooked)| (guid, &cooked.1[..]))) {
            // Its file may have been deleted.
            if catalog.get(*guid).is_some() {
                preview.session.exchange("draft", json!({ "asset": guid }), bytes)?;
            }
        }
        preview.drafts = wanted.into_iter().map(|(guid, cooked)| (guid, cooked.0)).collect();
        Ok(())
    }
}
