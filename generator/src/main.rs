//! The `cubind` command.

fn main() -> std::process::ExitCode {
    cubind::cli::run()
}
