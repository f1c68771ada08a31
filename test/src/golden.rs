//! Comparing a whole output with a file. `UPDATE_GOLDENFILES=1` rewrites the file instead.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use goldenfile::Mint;

/// The `golden [NAME]` command, which gets the test's path as its first argument.
pub(crate) fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let test = PathBuf::from(arguments.next().unwrap_or_default());
    let extension = arguments.next().map_or("golden".into(), |name| name + ".golden");
    let text = io::read_to_string(io::stdin());
    match text.and_then(|text| compare(&test.with_extension(extension), &text)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("error: {cause}");
            ExitCode::FAILURE
        }
    }
}

/// Panics with a diff if the file has another text.
pub(crate) fn compare(path: &Path, text: &str) -> io::Result<()> {
    let mut mint = Mint::new(path.with_file_name(""));
    mint.new_goldenfile(path.file_name().unwrap_or_default())?.write_all(text.as_bytes())
}
