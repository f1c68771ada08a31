//! `docs/reference` is what the declarations give. `UPDATE_GOLDENFILES=1` rewrites it.

use std::collections::BTreeMap;
use std::io::Write;

use goldenfile::Mint;
use libtest_mimic::Failed;
use ropt::{Tool, reference};

const FOLDER: &str = "../docs/reference";

pub fn is_current() -> Result<(), Failed> {
    let tool = Tool::new();
    let cx = tool.context();
    let dialects = cx.dialects().map(|dialect| (dialect.name, reference::dialect(&cx, dialect)));
    let mut pages: BTreeMap<_, _> = dialects.collect();
    let links: String = pages.keys().map(|name| format!("- [`{name}`]({name}.md)\n")).collect();
    let index = format!(
        "# Reference\n\nThese pages are generated from the declarations of the [passes](passes.md) and \
         the dialects.\nIn an op's syntax, `$name` is one of its parts, and `(...)?` may be left out.\n\n{links}"
    );
    pages.extend([("README", index), ("passes", reference::passes(tool.passes()))]);

    let mut mint = Mint::new(FOLDER);
    for (name, text) in &pages {
        mint.new_goldenfile(format!("{name}.md"))?.write_all(text.as_bytes())?;
    }
    for entry in std::fs::read_dir(FOLDER)? {
        let path = entry?.path();
        if !path.file_stem().and_then(|it| it.to_str()).is_some_and(|it| pages.contains_key(it)) {
            return Err(format!("{} describes nothing; remove it", path.display()).into());
        }
    }
    Ok(())
}

pub fn readme_lists_each_page() -> Result<(), Failed> {
    let readme = std::fs::read_to_string("../README.md")?;
    for entry in std::fs::read_dir("../docs")? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".md") && !readme.contains(&format!("](docs/{name}) |")) {
            return Err(format!("the table in README.md lacks docs/{name}").into());
        }
    }
    Ok(())
}
