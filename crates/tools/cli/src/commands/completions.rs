//! `oriel completions`.

use clap_complete::Shell;
use oriel_core::{Result, json};
use oriel_inspect::{Kind, Operation, Parameter, Reply, arguments};

use crate::{Context, command_line, registry};

arguments!(Completions {
    /// The shell that the script is for.
    shell: String = Parameter::positional("SHELL", Kind::Choice(&["bash", "zsh", "fish", "powershell"])).required(),
});

pub fn operation() -> Operation<Context> {
    Operation::new("completions", "Prints a script that completes commands and flags in a shell.", completions)
        .with_description("The script is too long for a reply in JSON, which has only its length in `bytes`.")
        .with_example("oriel completions bash")
}

fn completions(_: &Context, Completions { shell }: Completions) -> Result<Reply> {
    let (shell, mut script) = (shell.parse::<Shell>().expect("it is one of the choices"), Vec::new());
    clap_complete::generate(shell, &mut command_line::grammar(&registry(), true), "oriel", &mut script);
    Ok(Reply { value: json!({ "bytes": script.len() }), text: String::from_utf8_lossy(&script).into() })
}
