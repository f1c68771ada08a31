//! Testing the code blocks of Markdown pages. `docs/testing.md` describes them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::{fs, io};

use libtest_mimic::{Failed, Trial};
use regex::Regex;
use tempfile::TempDir;

use crate::shell::Shell;
use crate::test_file::TestFile;
use crate::{rustc, trial_needing};

struct Page {
    name: String,
    path: PathBuf,
    blocks: Vec<CodeBlock>,
    /// The files that it links to.
    links: Vec<String>,
}

struct CodeBlock {
    /// The number of the line that opens it.
    line: usize,
    /// The words after the backticks: its language, and then what is done with it.
    words: Vec<String>,
    text: String,
}

impl CodeBlock {
    fn option(&self, name: &str) -> Option<&str> {
        self.words.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='))
    }

    /// Whether it is in that language, and says nothing else.
    fn is(&self, language: &str) -> bool {
        self.words == [language]
    }
}

/// A test for each page, and one for the Rust of them all. `pages` are files, or folders of them, in `root`.
pub(crate) fn trials(tool: &Path, root: &Path, pages: &[PathBuf]) -> io::Result<Vec<Trial>> {
    let (root, mut paths) = (root.canonicalize()?, Vec::new());
    for path in pages.iter().map(|page| root.join(page)) {
        match path.is_dir() {
            true => paths.extend(
                entries(&path)?.into_iter().filter(|it| it.extension() == Some("md".as_ref())),
            ),
            false => paths.push(path),
        }
    }
    let pages = paths.into_iter().map(|path| Page::read(&root, path).map(Arc::new));
    let pages = pages.collect::<io::Result<Vec<_>>>()?;
    let trial = |page: &Arc<Page>| {
        let needs: Vec<_> = page.blocks.iter().filter_map(|it| it.option("needs")).collect();
        let (page, tool, root) = (page.clone(), tool.to_owned(), root.clone());
        trial_needing(page.name.clone(), &needs, move || page.test(&tool, &root))
    };
    let mut trials: Vec<_> = pages.iter().map(trial).collect();
    if pages.iter().flat_map(|page| &page.blocks).any(|block| block.is("rust")) {
        trials.push(Trial::test("*.md::rust", move || test_rust(&pages)));
    }
    Ok(trials)
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths =
        fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

impl Page {
    fn read(root: &Path, path: PathBuf) -> io::Result<Self> {
        let (text, mut blocks) = (fs::read_to_string(&path)?, Vec::new());
        let mut lines = text.lines().zip(1..);
        while let Some((info, line)) =
            lines.find_map(|(it, at)| Some((it.strip_prefix("```")?, at)))
        {
            let body = lines.by_ref().map(|(it, _)| it).take_while(|it| *it != "```");
            let words = info.split_whitespace().map(String::from).collect();
            blocks.push(CodeBlock { line, words, text: body.flat_map(|it| [it, "\n"]).collect() });
        }
        let name = path.strip_prefix(root).unwrap_or(&path).display().to_string();
        let link = Regex::new(r"\]\(([\w./-]+)[#)]").expect("the pattern is valid");
        let prose = text.split("\n```").step_by(2);
        let links = prose.flat_map(|it| link.captures_iter(it)).map(|it| it[1].into()).collect();
        Ok(Self { name, path, blocks, links })
    }

    fn test(&self, tool: &Path, root: &Path) -> Result<(), Failed> {
        let folder = TempDir::new()?;
        for path in entries(root)?.into_iter().filter(|path| path.is_dir()) {
            std::os::unix::fs::symlink(&path, folder.path().join(path.strip_prefix(root)?))?;
        }
        let file =
            TestFile { path: folder.path().join("page"), text: String::new(), time_limit: 120 };
        let shell = Shell::new(tool, &file)?;
        self.blocks.iter().try_for_each(|block| {
            self.test_block(block, &shell, folder.path()).map_err(|failure| {
                format!("{}:{}: {}", self.name, block.line, failure.message().unwrap_or(""))
            })
        })?;
        match self.links.iter().find(|link| !self.path.with_file_name(link).exists()) {
            Some(link) => Err(format!("{} links to {link}, which is not there", self.name).into()),
            None => Ok(()),
        }
    }

    fn test_block(&self, block: &CodeBlock, shell: &Shell, folder: &Path) -> Result<(), Failed> {
        if let Some(source) = block.option("from") {
            let text = fs::read_to_string(self.path.with_file_name(source))?;
            if !fits(&format!("...\n{}...", block.text), &text) {
                return Err(format!("{source} no longer has the lines that are quoted").into());
            }
        }
        if let Some(name) = block.option("save") {
            fs::write(folder.join(name), &block.text)?;
        }
        let run = |command: String| shell.run(&command.replace('%', "%%"), 0);
        match block.words.first().map(String::as_str) {
            _ if block.words.iter().any(|word| word == "no-run") => {}
            Some("sh") => _ = run(format!("set -e\n{}", block.text))?,
            Some("console") => {
                for exchange in format!("\n{}", block.text).split("\n$ ").skip(1) {
                    let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                    let output = run(format!("{{ {command}\n}} 2>&1 || (( $? == 1 ))"))?;
                    if !fits(shown, &output) {
                        return Err(format!("`{command}` now prints:\n{output}").into());
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Its Rust, with each line where it is on the page, so that the compiler's errors lead there.
    fn rust(&self) -> String {
        let mut code = String::from("use ropt::prelude::*;");
        for block in self.blocks.iter().filter(|block| block.is("rust")) {
            code += &"\n".repeat(block.line - code.matches('\n').count());
            code += &block.text;
        }
        code
    }
}

/// Whether a text has just the lines that are shown, apart from blank ones and the space around them.
/// `...` or `// ...` stands for any lines, and `...` at the end of a line for the rest of that.
fn fits(shown: &str, text: &str) -> bool {
    fn lines(text: &str) -> Vec<&str> {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    }
    fn fit(shown: &[&str], text: &[&str]) -> bool {
        match (shown, text) {
            (["..." | "// ...", rest @ ..], _) => (0..=text.len()).any(|at| fit(rest, &text[at..])),
            ([first, rest @ ..], [line, others @ ..]) => {
                first.strip_suffix("...").map_or(first == line, |start| line.starts_with(start))
                    && fit(rest, others)
            }
            _ => shown.is_empty() && text.is_empty(),
        }
    }
    fit(&lines(shown), &lines(text))
}

/// All pages are one program, since linking is what takes time.
fn test_rust(pages: &[Arc<Page>]) -> Result<(), Failed> {
    let (folder, mut main) =
        (TempDir::new()?, String::from("#![allow(dead_code, unused_imports)]\n"));
    for page in pages {
        let module = page.name.to_lowercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        fs::write(folder.path().join(format!("{module}.rs")), page.rust())?;
        main += &format!("mod {module};\n");
    }
    fs::write(folder.path().join("main.rs"), main)?;
    let mut compile = rustc()?;
    compile.current_dir(&folder).args(["--test", "-Dwarnings", "main.rs"]);
    for mut command in [compile, Command::new(folder.path().join("main"))] {
        let output = command.output()?;
        if !output.status.success() {
            return Err(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into());
        }
    }
    Ok(())
}
