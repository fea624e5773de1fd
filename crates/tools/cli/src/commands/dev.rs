//! `oriel dev start` and `oriel dev stop`, and the commands that act on a session.

use std::{
    env,
    fs::File,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use oriel_core::{Code, Result, Value, codes, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use super::cook::cook;
use crate::{
    Context, Project, files,
    game::Game,
    project::{LARGEST_SIDE, wish_workers},
    session::{Built, Plan, client, daemon, operations, workspace},
};

arguments!(Start {
    /// Plays in a Chromium of its own.
    web: bool = Parameter::flag(),
    /// Shows the game, and takes real input too.
    window: bool = Parameter::flag(),
    /// Runs a room's server and this many clients, on one clock. Input for `player` N is client N's.
    clients: Option<u32> = Parameter::option("N", Kind::Whole(1, 16)),
    /// Replaces the project's seed.
    seed: Option<u64> = Parameter::option("N", Kind::Whole(0, u64::MAX)),
    /// Replaces the project's viewport, in pixels.
    size: Option<[u32; 2]> = Parameter::option("WxH", Kind::Size(LARGEST_SIDE)),
    /// Replaces the project's wishes, as in `render=false,kernels=auto`.
    workers: Vec<String> = Parameter::option("WISHES", Kind::List),
    /// Simulates without drawing, so no GPU is needed.
    no_gpu: bool = Parameter::flag(),
    /// Builds a Rust game with all optimisations.
    release: bool = Parameter::flag(),
    /// Ends the project's session first, if it has one.
    replace: bool = Parameter::flag(),
    /// With `--replace`, fails unless the session that is there has this identity.
    expect: Option<String> = Parameter::option("SESSION", Kind::Text),
    /// Replies, and then stays as the session's process.
    foreground: bool = Parameter::flag(),
});

arguments!(Stop {
    /// Fails unless the session has this identity, which `dev status` gives as `session`.
    expect: Option<String> = Parameter::option("SESSION", Kind::Text),
    /// Ends it even if scenes have edits that are not saved.
    discard: bool = Parameter::flag(),
});

pub fn operations() -> Vec<Operation<Context>> {
    let own = [
        Operation::new("dev start", "Starts a lasting session of the game, headless and paused.", start)
            .with_description(
                "It returns once assets and pipelines are ready, with the reply of `dev status` and cooking's \
                 `warnings`. Saved edits reach the game from then on.",
            )
            .with_example("oriel dev start --seed 7"),
        Operation::new("dev stop", "Ends the project's session.", stop)
            .with_description(
                "It returns once its processes have gone. The reply has `stopped`, which is false if there was none.",
            )
            .with_example("oriel dev stop"),
    ];
    let registry = operations::registry();
    let local: Vec<_> = super::of_files::<Context>().map(|operation| operation.name).collect();
    let remote = registry.operations().iter().filter(|operation| !local.contains(&operation.name));
    let relayed = remote.map(|operation| match client::command(operation) {
        command if operation.name == "dev status" => {
            Operation::relay((*command).clone(), move |context, arguments| match command.call(context, arguments) {
                Err(error) if error.code == Code::NoSession => Ok(Reply::of(json!({ "running": false }))),
                reply => reply,
            })
        }
        command if ["profile", "graph", "schedule"].contains(&operation.name) => {
            Operation::relay((*command).clone(), move |context, arguments| {
                command.call(context, arguments).map(|reply| crate::table::reply(reply.value))
            })
        }
        command => command,
    });
    let workspace = workspace::registry();
    own.into_iter().chain(relayed).chain(workspace.operations().iter().map(|it| client::command(it))).collect()
}

fn stop(context: &Context, Stop { expect, discard }: Stop) -> Result<Reply> {
    Ok(Reply::of(json!({ "stopped": client::stop(&context.project()?, expect.as_deref(), discard)? })))
}

fn start(context: &Context, start: Start) -> Result<Reply> {
    if start.window && start.no_gpu {
        return Err(codes::Usage { reason: "`--window` needs a picture, but `--no-gpu` draws none".into() }.into());
    }
    let project = context.project()?;
    if start.window {
        super::doctor::display()?;
    }
    if !start.replace && client::find(&project)?.is_some() {
        return Err(codes::SessionRunning { project: project.root.display().to_string() }.into());
    }
    if start.foreground {
        client::stop(&project, start.expect.as_deref(), false)?;
        let plan = start.plan(&project)?;
        return daemon::serve(context, project, plan).map(|()| Reply::of(json!({ "stopped": true })));
    }
    // Done here first, where a long build's progress can be seen, and its failure leaves the old session alone.
    let game = Game::new(&project, start.release);
    cook(context, &game, false)?;
    Built::new(&game, start.web, &start.plan(&project)?.job)?;
    client::stop(&project, start.expect.as_deref(), false)?;
    start.detach(&project).map(Reply::of)
}

impl Start {
    fn plan(&self, project: &Project) -> Result<Plan> {
        let mut plan = Plan { web: self.web, release: self.release, watch: true, ..Plan::session(project) };
        let launch = &mut plan.job.launch;
        (launch.seed, launch.viewport) = (self.seed.unwrap_or(launch.seed), self.size.unwrap_or(launch.viewport));
        (launch.headless, launch.draw) = (!self.window, !self.no_gpu);
        self.clients.into_iter().for_each(|clients| launch.room["clients"] = clients.into());
        launch.workers = wish_workers(launch.workers, &self.workers)?;
        Ok(plan)
    }

    /// Runs this command in the foreground of a process of its own, and gives its reply.
    fn detach(&self, project: &Project) -> Result<Value> {
        let lost = |reason: String| codes::SessionLost { reason };
        let log = project.cache().join("session.log");
        let mut command = Command::new(env::current_exe().map_err(|error| lost(error.to_string()))?);
        command.current_dir(&project.root).args(["dev", "start", "--foreground", "--json"]);
        let flags =
            [("--web", self.web), ("--window", self.window), ("--no-gpu", self.no_gpu), ("--release", self.release)];
        command.args(flags.into_iter().filter_map(|(flag, is_on)| is_on.then_some(flag)));
        command.args(self.clients.map(|clients| format!("--clients={clients}")));
        command.args(self.seed.map(|seed| format!("--seed={seed}")));
        command.args(self.size.map(|[width, height]| format!("--size={width}x{height}")));
        command.args((!self.workers.is_empty()).then(|| format!("--workers={}", self.workers.join(","))));
        command.stderr(File::create(&log).map_err(|error| files::failure(&log, &error))?);
        // Ctrl-C in this terminal is not meant for it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);

        let spawned = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn();
        let (mut process, mut line) = (spawned.map_err(|error| lost(error.to_string()))?, String::new());
        let _ = BufReader::new(process.stdout.take().expect("it was piped")).read_line(&mut line);
        // A caller that lives on, as `oriel mcp` does, must not leave it a zombie.
        std::thread::spawn(move || process.wait());
        let mut reply: Value = serde_json::from_str(&line).map_err(|_| lost("it ended as it started".into()))?;
        match serde_json::from_value(reply["error"].take()) {
            Ok(error) => Err(error),
            Err(_) => Ok(reply["value"].take()),
        }
    }
}
