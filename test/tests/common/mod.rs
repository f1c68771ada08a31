//! What the tests that read all of `test/mlir` share.

use std::path::{Path, PathBuf};
use std::{fs, io};

use libtest_mimic::Failed;
use ropt::pass::{FiredRules, PassManager};
use ropt::passes::codegen::Options;
use ropt::{Context, Ir, Tool};
use walkdir::WalkDir;

pub fn test_files() -> io::Result<Vec<(PathBuf, String)>> {
    files_under("mlir")
}

/// Each `.mlir` file and its text, in the order of their paths.
pub fn files_under(folder: &str) -> io::Result<Vec<(PathBuf, String)>> {
    let mut files = Vec::new();
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|it| it == "mlir") {
            files.push((path.clone(), String::from_utf8_lossy(&fs::read(&path)?).into_owned()));
        }
    }
    Ok(files)
}

/// The words after each `// NAME:`.
pub fn directive<'a>(text: &'a str, name: &str) -> Vec<&'a str> {
    let rests = text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("// ")?.strip_prefix(name)?.strip_prefix(':'));
    rests.flat_map(|rest| rest.split([' ', ','])).filter(|word| !word.is_empty()).collect()
}

/// Whether the harness compiles a file for a target and runs it.
pub fn is_executed(path: &Path, text: &str, target: &str) -> bool {
    let (only, is_target) = (directive(text, "ONLY"), |word: &&str| word.starts_with(target));
    (directive(text, "RUN").is_empty() || path.with_extension("out").is_file())
        && !path.iter().any(|part| part == "inputs")
        && (only.is_empty() || only.iter().any(is_target))
        && !directive(text, "EXCEPT").contains(&target)
}

pub fn rendered<T>(cx: &Context, result: ropt::Result<T>) -> Result<T, Failed> {
    Ok(result.map_err(|error| error.render(cx, false))?)
}

pub fn with_module<T>(
    text: &str,
    work: impl FnOnce(&mut Ir) -> ropt::Result<T>,
) -> Result<T, Failed> {
    let mut cx = Tool::new().context();
    let source = cx.add_source("input", text);
    let parsed = source.and_then(|source| ropt::parse::parse(&cx, source));
    rendered(
        &cx,
        parsed.and_then(|mut ir| ropt::verify(&ir, ir.root()).and_then(|()| work(&mut ir))),
    )
}

/// The assembly of a module. The rules that make it are added to `fired`.
pub fn compile(
    text: &str,
    target: &str,
    cpu: Option<&str>,
    optimize: bool,
    fired: &FiredRules,
) -> Result<String, Failed> {
    with_module(text, |ir| {
        let options = Options { cpu: cpu.map(String::from), optimize, ..Options::default() };
        let (backend, mut manager) =
            (Tool::new().backend(Some(target), &options)?, PassManager::default());
        manager.settings.set(fired.clone());
        backend.add_stages(&mut manager, None, None);
        Ok(backend.emit(&manager, ir, &mut Vec::new())?.to_string())
    })
}
