//! The `landwright` command.

/// Linux gives the main thread this much, and Windows an eighth of it.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::process::ExitCode {
    // Windows's shells leave patterns such as *.tif to the program.
    let run =
        || landwright_cli::main(wild::args_os(), &std::env::current_exe().unwrap_or_default());
    if cfg!(windows) {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run);
        return thread.expect("a thread starts").join().unwrap_or(1).into();
    }
    run().into()
}
