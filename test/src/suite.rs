//! Finding the tests of a folder.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use libtest_mimic::{Arguments, Failed, Trial};
use walkdir::WalkDir;

use crate::shell::{self, Shell};
use crate::test_file::TestFile;
use crate::{Row, manual, trial_needing};

/// The `.mlir` files under a folder, and the tool that they test.
pub struct Suite {
    tool: PathBuf,
    folder: PathBuf,
    rows: Vec<Row>,
    /// The folder that a manual's commands see, and its pages.
    manual: Option<(PathBuf, Vec<PathBuf>)>,
}

impl Suite {
    /// Programs are run on the host at `-O0` and `-O2`, and taken through each stage.
    pub fn new(tool: impl Into<PathBuf>, folder: impl Into<PathBuf>) -> Self {
        let host = std::env::consts::ARCH;
        let rows = vec![
            Row::native(&format!("{host}-O0"), "-O0"),
            Row::native(&format!("{host}-O2"), "-O2"),
            Row::stages(&format!("{host}-stages"), ""),
        ];
        Self { tool: tool.into(), folder: folder.into(), rows, manual: None }
    }

    /// Adds a way to test every program.
    pub fn row(mut self, row: Row) -> Self {
        self.rows.push(row);
        self
    }

    /// Does for another target what [`Suite::new`] does for the host, with the tools of [`Row::cross`].
    /// For the host's own target it adds nothing.
    pub fn target(mut self, name: &str, linker: &str, emulator: &str) -> Self {
        if name != std::env::consts::ARCH {
            let flags = format!("--target={name}");
            self.rows.extend(["-O0", "-O2"].map(|level| {
                Row::cross(&format!("{name}{level}"), &format!("{flags} {level}"), linker, emulator)
            }));
            self.rows.push(Row::stages(&format!("{name}-stages"), &flags));
        }
        self
    }

    /// Also tests the code blocks of Markdown pages. Each of `pages` is a file, or a folder of them, in
    /// `root`. Their commands see the folders of `root`.
    pub fn manual(mut self, root: impl Into<PathBuf>, pages: &[&str]) -> Self {
        self.manual = Some((root.into(), pages.iter().map(Into::into).collect()));
        self
    }

    /// Runs the tests that the arguments of `cargo test` select.
    pub fn main(self) -> ExitCode {
        shell::serve_as_command().unwrap_or_else(|| match self.trials() {
            Ok(trials) => libtest_mimic::run(&Arguments::from_args(), trials).exit_code(),
            Err(cause) => {
                eprintln!("error: cannot find the tests in {}: {cause}", self.folder.display());
                ExitCode::FAILURE
            }
        })
    }

    fn trials(&self) -> io::Result<Vec<Trial>> {
        let folder = self.folder.canonicalize()?;
        let paths = find_files(&folder)?;
        if paths.is_empty() {
            return Err(io::Error::other("it has no .mlir file"));
        }
        let mut trials = Vec::new();
        for path in paths {
            let name = path.strip_prefix(&folder).unwrap_or(&path).display().to_string();
            self.add_trials(&name, Arc::new(TestFile::read(path)?), &mut trials);
        }
        if let Some((root, pages)) = &self.manual {
            trials.extend(manual::trials(&self.tool, root, pages)?);
        }
        Ok(trials)
    }

    fn add_trials(&self, name: &str, file: Arc<TestFile>, trials: &mut Vec<Trial>) {
        let (needs, has_commands) = (file.words("REQUIRES"), !file.directives("RUN").is_empty());
        if has_commands {
            let (tool, file) = (self.tool.clone(), file.clone());
            trials.push(trial_needing(name, &needs, move || run_commands(&tool, &file)));
        }
        if has_commands && file.sibling("out").is_none() {
            return;
        }
        let rows: Vec<_> = self.rows.iter().filter(|row| row.applies_to(&file)).cloned().collect();
        if rows.is_empty() {
            trials.push(trial_needing(name, &["a row that ONLY and EXCEPT allow"], || Ok(())));
        }
        for row in rows {
            let (tool, file) = (self.tool.clone(), file.clone());
            let (name, needs) = (format!("{name}::{}", row.name), [row.needs(), needs.clone()]);
            trials.push(trial_needing(name, &needs.concat(), move || row.test(&tool, &file)));
        }
    }
}

fn run_commands(tool: &Path, file: &TestFile) -> Result<(), Failed> {
    let shell = Shell::new(tool, file)?;
    for (line, command) in file.directives("RUN") {
        shell.run(&command, 0).map_err(|failure| {
            format!("{}:{line}:\n{}", file.path.display(), failure.message().unwrap_or(""))
        })?;
    }
    Ok(())
}

/// The `.mlir` files in order. Folders named `inputs` hold files that tests read.
fn find_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let all = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
    let entries = all.filter_entry(|it| it.depth() == 0 || it.file_name() != "inputs");
    let mut paths = entries.map(|it| Ok(it?.into_path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|it| it == "mlir"));
    Ok(paths)
}
