//! The `host-sim` program.

fn main() -> std::process::ExitCode {
    host_sim::cli::main()
}
