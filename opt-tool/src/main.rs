//! The `ropt` command.

#[global_allocator]
static ALLOCATOR: ropt::Allocator = ropt::Allocator;

fn main() -> std::process::ExitCode {
    ropt::Tool::new().main()
}
