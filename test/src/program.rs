//! Programs, which are compiled and executed in several ways.

use std::path::Path;

use libtest_mimic::Failed;

use crate::filecheck::FileCheck;
use crate::golden;
use crate::shell::{Shell, quoted};
use crate::test_file::TestFile;

const STAGES: [&str; 7] =
    ["optimize", "lower", "legalize", "isel", "materialize", "regalloc", "frame"];

/// One way in which every program of a [`Suite`](crate::Suite) is tested.
#[derive(Clone)]
pub struct Row {
    pub(crate) name: String,
    flags: String,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Compile { linker: String, emulator: String },
    Stages,
    Interpret,
}

impl Row {
    /// Compiles with `flags`, links with `cc` and runs. A name is words with `-` between them, such as
    /// `x86_64-O2`, by which a program can choose its rows.
    pub fn native(name: &str, flags: &str) -> Self {
        Self::cross(name, flags, "cc", "")
    }

    /// Compiles with `flags`, links with a C compiler such as `aarch64-linux-gnu-gcc -static`, and
    /// runs under an emulator such as `qemu-aarch64`.
    pub fn cross(name: &str, flags: &str, linker: &str, emulator: &str) -> Self {
        let method = Method::Compile { linker: linker.into(), emulator: emulator.into() };
        Self { name: name.into(), flags: flags.into(), method }
    }

    /// Stops after each stage and starts again from the printed IR, which must give the same assembly.
    pub fn stages(name: &str, flags: &str) -> Self {
        Self { name: name.into(), flags: flags.into(), method: Method::Stages }
    }

    /// Runs under `--interpret`. Programs that are linked with C are left out.
    pub fn interpreted() -> Self {
        Self::interpreted_after("interpret", "")
    }

    /// The same, after the passes that `flags` name.
    pub fn interpreted_after(name: &str, flags: &str) -> Self {
        Self { name: name.into(), flags: flags.into(), method: Method::Interpret }
    }

    pub(crate) fn applies_to(&self, file: &TestFile) -> bool {
        let names_it = |word: &String| format!("-{}-", self.name).contains(&format!("-{word}-"));
        let only = file.words("ONLY");
        (only.is_empty() || only.iter().any(names_it))
            && !file.words("EXCEPT").iter().any(names_it)
            && !(matches!(self.method, Method::Interpret) && file.sibling("c").is_some())
    }

    /// The programs that it starts.
    pub(crate) fn needs(&self) -> Vec<String> {
        let Method::Compile { linker, emulator } = &self.method else { return Vec::new() };
        let programs = [linker, emulator].into_iter().filter_map(|it| it.split_whitespace().next());
        programs.map(String::from).collect()
    }

    pub(crate) fn test(&self, tool: &Path, file: &TestFile) -> Result<(), Failed> {
        let output = self.output(tool, file)?;
        if matches!(self.method, Method::Stages) { Ok(()) } else { check_output(file, &output) }
    }

    /// What a program prints. A row that only takes it through the stages prints nothing.
    pub(crate) fn output(&self, tool: &Path, file: &TestFile) -> Result<String, Failed> {
        let shell = Shell::new(tool, file)?;
        let own_flags: String =
            file.directives("FLAGS").iter().map(|it| format!(" {}", it.1)).collect();
        let tool = format!("%tool {}{own_flags}", self.flags);
        let compile = format!("{tool} --lower-to-target");
        let command = match &self.method {
            Method::Interpret => format!("{tool} --interpret %s"),
            Method::Compile { linker, emulator } => {
                let c_file = file.sibling("c").map_or(String::new(), |path| quoted(&path));
                let link = format!(
                    "{linker} -O1 -fasynchronous-unwind-tables %t.s {c_file} -lm -Wl,--fatal-warnings -o %t"
                );
                shell.run(&format!("{compile} %s -o %t.s && {link} -Wa,--fatal-warnings"), 0)?;
                format!("{emulator} %t; exit")
            }
            Method::Stages => {
                let mut chain = format!("{compile} %s -o %t.s && {compile} %s");
                for stage in STAGES {
                    chain += &format!(" --stop-after={stage} | {compile} --start-after={stage}");
                }
                return shell.run(&format!("{chain} | diff -u %t.s -"), 0);
            }
        };
        let status = file.words("EXIT").first().map_or(Ok(0), |word| word.parse())?;
        shell.run(&command, status)
    }
}

fn check_output(file: &TestFile, output: &str) -> Result<(), Failed> {
    if let Some(expected) = file.sibling("out") {
        return Ok(golden::compare(&expected, output)?);
    }
    let checker = FileCheck { match_full_lines: true, ..FileCheck::default() };
    Ok(checker.check(&file.path.to_string_lossy(), &file.text, output)?)
}
