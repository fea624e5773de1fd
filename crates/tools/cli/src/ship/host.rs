//! Serves a web build as hosts and portals do, and plays it.
//!
//! Invariant: every file that the browser runs is the build's own, but for one module between the page and
//! `createApp`, which makes the run a replay and tells how it ended.

use std::{
    borrow::Cow,
    fmt,
    path::Path,
    sync::{Arc, OnceLock},
};

use oriel_app::Outcome;
use oriel_assets::Digest;
use oriel_core::{Error, Result, codes, json};
use oriel_native::Job;

use super::{Part, Report, read};
use crate::{
    files::Tree,
    server::{Files, Served},
    session::{Built, POLL, Player},
};

/// Where the build is served.
const FOLDER: &str = "games/a game/";
/// In the build's folder of code: the module that exports `createApp`, and where it is while the replay has its place.
const APP: &str = "page/app.js";
const SHIPPED_APP: &str = "page/shipped-app.js";
const REPLAY: &str = include_str!("../../../../../web/src/page/replay.ts");
const ISOLATING: &str = "Cross-Origin-Opener-Policy: same-origin\r\nCross-Origin-Embedder-Policy: require-corp\r\n\
                         Cross-Origin-Resource-Policy: cross-origin\r\n";

/// One way to host a build.
#[derive(Clone, Copy)]
pub struct Setting {
    /// Inside the page of another site.
    pub iframe: bool,
    /// By a host that isolates it and sends the `.br` files, not one that knows of neither.
    pub isolated: bool,
}

pub const SETTINGS: [Setting; 4] = [
    Setting { iframe: false, isolated: false },
    Setting { iframe: false, isolated: true },
    Setting { iframe: true, isolated: false },
    Setting { iframe: true, isolated: true },
];

impl fmt::Display for Setting {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let place = if self.iframe { "in an iframe" } else { "under a sub-path" };
        write!(out, "{place}, {} isolation", if self.isolated { "with" } else { "without" })
    }
}

/// A web build that is whole.
pub struct Shipped {
    files: Arc<Tree>,
    /// Its folder of code, with the slash.
    code: String,
}

struct Host {
    build: Arc<Tree>,
    /// What is served besides the build, or in place of a file of it.
    own: Tree,
    setting: Setting,
    /// The first address that was asked for in vain.
    missed: Arc<OnceLock<String>>,
}

impl Shipped {
    pub fn open(path: &Path) -> Result<Self> {
        let files = read(path)?;
        let broken = |reason: String| {
            let error = Error::from(codes::FileMalformed { format: "web build".into(), reason });
            error.with_hint("use what `oriel build --web` writes, with `index.html` at the top").in_file(path.display())
        };
        let file = |name: &str| files.get(name).ok_or_else(|| broken(format!("it has no `{name}`")));
        let report = Report::decode(file(Report::FILE)?)?;
        file("index.html")?;
        // A replay may never load the pack that is damaged. The page's files are the author's to edit.
        for (name, listed) in report.files.iter().filter(|(_, listed)| listed.part != Part::Page) {
            if Digest::of(file(name)?) != listed.digest {
                return Err(broken(format!("`{name}` has changed since it was built")));
            }
        }
        for name in report.files.keys() {
            let (Some(plain), Some(copy)) = (files.get(name), files.get(&format!("{name}.br"))) else { continue };
            // A slice takes no more than fits, however much the copy would unpack to.
            let mut unpacked = vec![0; plain.len()];
            if brotli::BrotliDecompress(&mut copy.as_slice(), &mut unpacked.as_mut_slice()).is_err()
                || unpacked != *plain
            {
                return Err(broken(format!("`{name}.br` is not a copy of `{name}`")));
            }
        }
        let mut code = report.files.iter().filter(|(_, listed)| listed.part == Part::Code);
        let code =
            code.find_map(|(name, _)| name.strip_suffix(APP)).ok_or_else(|| broken(format!("it has no `{APP}`")))?;
        Ok(Self { code: code.into(), files: Arc::new(files) })
    }

    /// Replays a job's input in a browser of its own. The seed and the other settings are the build's.
    pub fn play(&self, setting: Setting, job: &Job, json: bool) -> Result<Outcome> {
        let mut player = Player::new(job.clone(), Some(json), None)?;
        let (launch, server) = (&job.launch, &player.server);
        let replay = json!({
            "launch": { "ticks": launch.ticks, "input": launch.input, "headless": true },
            "isolated": setting.isolated,
            "token": server.link_token(),
        });
        let replay = format!("const replay = {replay};\n{}", oriel_link::strip_types("replay.ts", REPLAY)?);
        // The server's other name makes the build a site apart from the page around it.
        let address = format!("http://localhost:{}/{FOLDER}", server.socket.port());
        let front = match setting.iframe {
            true => format!("<iframe src='{address}' allow='cross-origin-isolated' width=640 height=360></iframe>"),
            false => format!("<script>location.replace('{address}')</script>"),
        };
        let (app, code) = (format!("{}{APP}", self.code), &self.code);
        let loader = format!("<script type='module' src='/{FOLDER}{app}'></script>");
        let own = Tree::from([
            ("index.html".into(), front.into()),
            (format!("{FOLDER}index.html"), after_doctype(&self.files["index.html"], &loader)),
            (format!("{FOLDER}{app}"), replay.replace("./app.js", "./shipped-app.js").into()),
            (format!("{FOLDER}{code}{SHIPPED_APP}"), self.files[&app].clone()),
        ]);
        let missed = Arc::<OnceLock<_>>::default();
        player.launch(Built::Hosted(Box::new(Host {
            build: self.files.clone(),
            own,
            setting,
            missed: missed.clone(),
        })))?;
        while player.ended.is_none() && missed.get().is_none() {
            player.hear(POLL)?;
        }
        let Some(path) = missed.get() else { return player.await_end() };
        let reason = format!("the build has no such file, when it is served {setting} at `/{FOLDER}`");
        Err(Error::from(codes::FetchFailed { address: format!("/{path}"), status: 404, reason }).with_hint(
            "put the file in `page/`, give its address with no leading slash, and call a `.ts` module `.js`",
        ))
    }
}

/// A page with a script that runs before its own, and so hears of their errors.
fn after_doctype(page: &[u8], script: &str) -> Vec<u8> {
    let doctype = page.windows(9).position(|start| start.eq_ignore_ascii_case(b"<!doctype"));
    let end = doctype.and_then(|at| Some(at + page[at..].iter().position(|&byte| byte == b'>')? + 1));
    let (before, after) = page.split_at(end.unwrap_or(0));
    [before, script.as_bytes(), after].concat()
}

impl Files for Host {
    fn get(&self, path: &str) -> Option<Served<'_>> {
        let isolating = if self.setting.isolated { ISOLATING } else { "" };
        let served = |body, more| Served { headers: format!("{isolating}{more}"), body: Cow::Borrowed(body) };
        if let Some(body) = self.own.get(path) {
            return Some(served(body.as_slice(), ""));
        }
        let name = path.strip_prefix(FOLDER).unwrap_or_default();
        let copy = self.build.get(&format!("{name}.br")).filter(|_| self.setting.isolated);
        match (self.build.get(name), copy) {
            (Some(_), Some(copy)) => Some(served(copy, "Content-Encoding: br\r\n")),
            (Some(plain), None) => Some(served(plain, "")),
            (None, _) => {
                // A browser asks for that one by itself.
                if path != "favicon.ico" {
                    self.missed.get_or_init(|| path.into());
                }
                None
            }
        }
    }
}
