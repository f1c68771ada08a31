//! Matches standard input against the `CHECK` lines of a file.

fn main() -> std::process::ExitCode {
    ropt_test::filecheck::main()
}
