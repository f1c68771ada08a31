//! A test's file, and the directives in its comments.

use std::path::PathBuf;
use std::{fs, io};

pub(crate) struct TestFile {
    /// Absolute.
    pub path: PathBuf,
    pub text: String,
    /// The seconds after which a command is stopped.
    pub time_limit: u32,
}

impl TestFile {
    pub fn read(path: PathBuf) -> io::Result<Self> {
        Ok(Self {
            text: String::from_utf8_lossy(&fs::read(&path)?).into_owned(),
            path,
            time_limit: 120,
        })
    }

    /// The line number and text of each `// NAME: text`. One that ends in `\` goes on in the next.
    pub fn directives(&self, name: &str) -> Vec<(usize, String)> {
        let mut found: Vec<(usize, String)> = Vec::new();
        for (line, number) in self.text.lines().zip(1..) {
            let comment = line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix("//");
            let rest = comment.and_then(|it| it.trim_start().strip_prefix(name)?.strip_prefix(':'));
            match (rest, found.last_mut()) {
                (None, _) => {}
                (Some(rest), Some((_, open))) if open.ends_with('\\') => {
                    open.pop();
                    open.push_str(rest.trim_end());
                }
                (Some(rest), _) => found.push((number, rest.trim().into())),
            }
        }
        found
    }

    /// The words of all directives of a name.
    pub fn words(&self, name: &str) -> Vec<String> {
        let directives = self.directives(name);
        let words = directives.iter().flat_map(|(_, text)| text.split([' ', ',']));
        words.filter(|word| !word.is_empty()).map(String::from).collect()
    }

    /// The file of the same name with another extension, if there is one.
    pub fn sibling(&self, extension: &str) -> Option<PathBuf> {
        Some(self.path.with_extension(extension)).filter(|path| path.is_file())
    }
}
