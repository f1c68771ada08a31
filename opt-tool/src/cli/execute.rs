//! `--run`: linking assembly and running it.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use ropt_ir::{Ir, Loc, Result, SymbolTable};

use super::{failure, files};

pub(super) fn require_main(ir: &Ir) -> Result {
    let main = SymbolTable::new(ir, ir.root())?.get(ir.cx().ident("main"));
    main.map(drop).ok_or_else(|| failure("--run needs a function named @main"))
}

/// Gives the program's exit status, or as a shell does, 128 plus the signal that ended it.
pub(super) fn link_and_run(assembly: &[String]) -> Result<u8> {
    let cannot = |what: &'static str| move |cause| failure(format!("--run cannot {what}: {cause}"));
    let folder = tempfile::tempdir().map_err(cannot("make a temporary folder"))?;
    let path = |name| folder.path().join(name);
    fs::write(path("program.s"), assembly.concat())
        .and_then(|()| fs::write(path("runtime.c"), include_str!("runtime.c")))
        .map_err(cannot("write the program"))?;
    let linked = Command::new("cc")
        .args([path("program.s"), path("runtime.c"), "-lm".into(), "-o".into(), path("program")])
        .output()
        .map_err(cannot("start the C compiler, `cc`"))?;
    if !linked.status.success() {
        let reason = String::from_utf8_lossy(&linked.stderr);
        return Err(failure("`cc` cannot link the program").note(Loc::UNKNOWN, reason.trim_end()));
    }
    let mut program = Command::new(path("program")).spawn().map_err(cannot("start the program"))?;
    // Gone before the wait, so that an interrupt leaves nothing behind.
    drop(folder);
    let status = program.wait().map_err(cannot("wait for the program"))?;
    Ok(match status.signal() {
        Some(signal) => {
            const BROKEN_PIPE: i32 = 13;
            if signal != BROKEN_PIPE {
                files::tell(&format!("error: the program was ended by {status}\n"));
            }
            128 + signal as u8
        }
        None => status.code().unwrap_or(1) as u8,
    })
}
