//! What the author of a tool meets: the compiler's errors, the reference, and a long run.

mod progress;
mod reference;

use std::fmt::Write;
use std::process::ExitCode;

use libtest_mimic::{Arguments, Failed, Trial};
use ropt_test::{rustc, trial_needing};

fn main() -> ExitCode {
    if let Some(status) = progress::serve_as_tool() {
        return status;
    }
    let mistakes = |name| Trial::test(format!("mistakes/{name}"), move || mistakes(name));
    let trials = vec![
        mistakes("declarations"),
        mistakes("rules"),
        Trial::test("reference", reference::is_current),
        Trial::test("table of pages", reference::readme_lists_each_page),
        trial_needing("progress", &["script"], progress::shows_only_on_a_slow_terminal_run),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// A file's errors must be just those of its comments. `// ^ text` points at a token in the line above.
fn mistakes(name: &str) -> Result<(), Failed> {
    let (path, folder) = (format!("tests/outside/mistakes/{name}.rs"), tempfile::tempdir()?);
    let flags = ["--crate-type=lib", "--emit=metadata", "--error-format=short", "-Awarnings"];
    let output = rustc()?.args(flags).arg(&path).arg("--out-dir").arg(folder.path()).output()?;
    let report = String::from_utf8(output.stderr)?;
    let mut errors: Vec<_> =
        report.lines().filter(|it| !it.starts_with("error: aborting")).collect();
    let (mut problems, mut code_line) = (String::new(), 0);
    for (line, number) in std::fs::read_to_string(&path)?.lines().zip(1..) {
        let Some((indent, text)) = line.split_once("^ ").filter(|it| it.0.trim() == "//") else {
            code_line = number;
            continue;
        };
        let place = format!("{path}:{code_line}:{}: ", indent.len() + 1);
        match errors.iter().position(|it| it.starts_with(&place) && it.contains(text)) {
            Some(found) => _ = errors.remove(found),
            None => writeln!(problems, "missing: {place}{text}")?,
        }
    }
    errors.iter().try_for_each(|error| writeln!(problems, "unexpected: {error}"))?;
    if problems.is_empty() { Ok(()) } else { Err(problems.into()) }
}
