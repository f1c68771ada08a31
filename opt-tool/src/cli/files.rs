//! The input, the output and standard error.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IoSlice, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use ropt_ir::{Context, Diagnostic, Result};

use super::{failure, progress};

const BYTECODE_MAGIC: &[u8] = b"ML\xefR";

/// The name and text of a file, or of standard input.
pub(super) fn read(path: Option<&Path>) -> Result<(String, String)> {
    let name = path.map_or("<stdin>".into(), |path| path.display().to_string());
    let mut bytes = Vec::new();
    match path {
        Some(path) => File::open(path).and_then(|mut file| file.read_to_end(&mut bytes)),
        None => io::stdin().read_to_end(&mut bytes),
    }
    .map_err(|cause| failure(format!("cannot read {name}: {cause}")))?;
    if bytes.starts_with(BYTECODE_MAGIC) {
        return Err(failure(format!(
            "{name} is MLIR bytecode, and ropt reads only text; `mlir-opt {name}` prints it as text"
        )));
    }
    match String::from_utf8(bytes) {
        Ok(text) => Ok((name, text)),
        Err(cause) => {
            let valid = &cause.as_bytes()[..cause.utf8_error().valid_up_to()];
            let line = valid.split(|&byte| byte == b'\n').count();
            Err(failure(format!("line {line} of {name} is not UTF-8; save the file as UTF-8")))
        }
    }
}

/// Writes pieces of text to a file, which changes all at once or not at all, or to standard output.
pub(super) fn write(path: Option<&Path>, pieces: &[String]) -> Result {
    let written = match path {
        Some(path) => replace(path, pieces),
        None => write_pieces(io::stdout().lock(), pieces),
    };
    match written {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            let name = path.unwrap_or("standard output".as_ref()).display();
            Err(failure(format!("cannot write {name}: {cause}")))
        }
        _ => Ok(()),
    }
}

fn write_pieces(mut out: impl Write, pieces: &[String]) -> io::Result<()> {
    // The kernel takes a few large writes much faster than many small ones.
    let pieces = pieces.iter().filter(|piece| !piece.is_empty());
    let mut slices: Vec<_> = pieces.map(|piece| IoSlice::new(piece.as_bytes())).collect();
    let mut rest = &mut slices[..];
    while !rest.is_empty() {
        match out.write_vectored(rest) {
            Ok(0) => return Err(ErrorKind::WriteZero.into()),
            Ok(written) => IoSlice::advance_slices(&mut rest, written),
            Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    out.flush()
}

fn replace(path: &Path, pieces: &[String]) -> io::Result<()> {
    let existing = match fs::metadata(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => None,
        found => Some(found?),
    };
    let path = behind_links(path)?;
    // Devices, pipes and open files cannot be replaced.
    if existing.as_ref().is_some_and(|it| !it.is_file() || is_descriptor(&path)) {
        return write_pieces(File::options().append(true).open(path)?, pieces);
    }
    let folder = path.parent().unwrap_or(&path);
    let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    write_pieces(file.as_file_mut(), pieces)?;
    file.persist(&path)?;
    Ok(())
}

/// Whether a path, such as the one behind `/dev/stdout`, stands for a file that a process has open.
fn is_descriptor(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some_and(|folder| folder.starts_with("/proc"))
}

/// The file or descriptor that a path leads to, which need not exist yet. Its links form no cycle.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    while let Ok(target) = fs::read_link(&path)
        && !is_descriptor(&path)
    {
        path.pop();
        path.push(target);
    }
    Ok(path)
}

/// Writes to standard error, where a failure has nowhere to be told.
pub(crate) fn tell(text: &str) {
    let mut out = io::stderr().lock();
    progress::clear(&mut out);
    _ = out.write_all(text.as_bytes());
}

/// Writes a diagnostic to standard error, in colour on a terminal.
pub(super) fn show(cx: &Context, diagnostic: &Diagnostic) {
    let declined = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    tell(&diagnostic.render(cx, io::stderr().is_terminal() && !declined));
}
