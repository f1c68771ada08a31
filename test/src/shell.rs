//! Running a test's commands in `bash`.

use std::path::Path;
use std::process::{Command, ExitCode, Output};
use std::{env, io};

use libtest_mimic::Failed;
use tempfile::TempDir;

use crate::test_file::TestFile;
use crate::{filecheck, golden};

/// Set when the test binary is started again to serve as a command.
const ROLE: &str = "ROPT_TEST_ROLE";
const TIMED_OUT: i32 = 124;

/// A panic (101), a missing command and a signal are not the failure that `not` wants.
const COMMANDS: &str = r#"set -o pipefail
not() { local status=0; "$@" || status=$?; (( status > 0 && status < 101 )); }
FileCheck() { ROPT_TEST_ROLE=FileCheck "$ROPT_TEST_BINARY" "$@"; }
golden() { ROPT_TEST_ROLE=golden "$ROPT_TEST_BINARY" "$ROPT_TEST_FILE" "$@"; }
"#;

/// Acts as `FileCheck` or `golden`, if this process was started for that.
pub(crate) fn serve_as_command() -> Option<ExitCode> {
    let role = env::var_os(ROLE)?;
    Some(if role == "golden" { golden::main() } else { filecheck::main() })
}

/// Where the commands of one test run: in its folder, with a temporary one beside.
pub(crate) struct Shell<'a> {
    tool: &'a Path,
    file: &'a TestFile,
    scratch: TempDir,
}

impl<'a> Shell<'a> {
    pub fn new(tool: &'a Path, file: &'a TestFile) -> io::Result<Self> {
        Ok(Self { tool, file, scratch: TempDir::new()? })
    }

    /// Runs a command that must end with `status`, and gives its standard output.
    pub fn run(&self, command: &str, status: i32) -> Result<String, Failed> {
        let command = self.substitute(command);
        let output = self.spawn(&command)?;
        let [stdout, stderr] =
            [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        let ending = match output.status.code() {
            Some(code) if code == status => return Ok(stdout.into_owned()),
            Some(TIMED_OUT) => format!("it was stopped after {} seconds", self.file.time_limit),
            _ => format!("it ended with {}, not {status}", output.status),
        };
        Err(format!("$ {command}\n{}{}{ending}", excerpt(&stdout), excerpt(&stderr)).into())
    }

    fn spawn(&self, command: &str) -> Result<Output, Failed> {
        let inherited = env::var_os("PATH").unwrap_or_default();
        let tool_folder = self.tool.with_file_name("");
        let folders = std::iter::once(tool_folder).chain(env::split_paths(&inherited));
        Ok(Command::new("timeout")
            .args([
                &self.file.time_limit.to_string(),
                "bash",
                "-c",
                &format!("{COMMANDS}{command}"),
            ])
            .current_dir(self.file.path.with_file_name(""))
            .env("PATH", env::join_paths(folders)?)
            .env("ROPT_TEST_BINARY", env::current_exe()?)
            .env("ROPT_TEST_FILE", &self.file.path)
            .output()?)
    }

    fn substitute(&self, command: &str) -> String {
        let (mut text, mut rest) = (String::new(), command);
        while let Some((before, after)) = rest.split_once('%') {
            text += before;
            let length = after.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after.len());
            let path = match &after[..length] {
                "s" => self.file.path.file_name().map(Into::into),
                "S" => self.file.path.parent().map(Into::into),
                "t" => Some(self.scratch.path().join("t")),
                "tool" => Some(self.tool.into()),
                _ => None,
            };
            (text, rest) = match path {
                Some(path) => (text + &quoted(&path), &after[length..]),
                None => (text + "%", after.strip_prefix('%').unwrap_or(after)),
            };
        }
        text + rest
    }
}

/// A path as one word of a command.
pub(crate) fn quoted(path: &Path) -> String {
    let text = path.to_string_lossy();
    if text.chars().all(|c| c.is_ascii_alphanumeric() || "/._-".contains(c)) {
        return text.into_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn excerpt(text: &str) -> String {
    const LINES: usize = 60;
    let shown: String = text.lines().take(LINES).map(|line| format!("{line}\n")).collect();
    if text.lines().nth(LINES).is_some() { shown + "...\n" } else { shown }
}
