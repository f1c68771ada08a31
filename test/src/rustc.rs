//! Compiling Rust against the `ropt` library that cargo has just built.

use std::ffi::OsString;
use std::process::Command;
use std::{env, fs, io};

/// A call of `rustc` for a crate whose one dependency is `ropt`. It works in a test of a crate that
/// depends on `ropt`, and rebuilds nothing.
pub fn rustc() -> io::Result<Command> {
    let folder = env::current_exe()?.with_file_name("");
    let mut builds = Vec::new();
    for entry in fs::read_dir(&folder)? {
        let (entry, mut argument) = (entry?, OsString::from("ropt="));
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.starts_with("libropt-") && name.ends_with(".rlib") {
            argument.push(entry.path());
            builds.push((entry.metadata()?.modified()?, argument));
        }
    }
    // Builds with other features lie beside it, and the newest is of the same sources.
    let (_, library) =
        builds.into_iter().max().ok_or(io::Error::other("`ropt` has not been built"))?;
    let mut command = Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()));
    command.args(["--edition=2024", "--extern"]).arg(library).arg("-L").arg(folder);
    Ok(command)
}
