//! The `oriel` command.

fn main() -> std::process::ExitCode {
    oriel_cli::main(std::env::args_os().collect())
}
