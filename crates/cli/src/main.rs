//! The `landwright` command.

fn main() -> std::process::ExitCode {
    landwright_cli::main(std::env::args_os()).into()
}
