//! The `clawfin` command.

fn main() -> std::process::ExitCode {
    clawfin_cli::run()
}
