//! `--run`: linking assembly and running it.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use ropt_ir::def::FunctionLike;
use ropt_ir::{Ir, Loc, Result, SymbolTable, Type, ensure};
use ropt_passes::codegen::Toolchain;

use super::{failure, files};

/// C's start-up code calls `@main`, and would take any other result for an `int`.
pub(super) fn require_main(ir: &Ir) -> Result {
    let main = SymbolTable::new(ir, ir.root())?.get(ir.cx().ident("main"));
    let main = main.ok_or_else(|| failure("--run needs a function named @main"))?;
    let has_body = ir.regions(main).iter().any(|&region| ir.entry_block(region).is_some());
    ensure!(ir, main, has_body, "must be a function with a body to be run");
    let signature = ir.def(main).interface::<FunctionLike>().map(|it| it.signature(ir, main));
    let gives_status = signature.is_none_or(|it| match *it.results {
        [] | [Type::INDEX] => true,
        [ty] => ty.as_integer().is_some_and(|(width, _)| width <= 64),
        _ => false,
    });
    ensure!(
        ir,
        main,
        gives_status,
        "must return nothing, or an integer as its exit status, to be run"
    );
    Ok(())
}

/// Gives the program's exit status, or as a shell does, 128 plus the signal that ended it.
pub(super) fn link_and_run(assembly: &[String], toolchain: &Toolchain) -> Result<u8> {
    let cannot = |what: &'static str| move |cause| failure(format!("--run cannot {what}: {cause}"));
    let folder = tempfile::tempdir().map_err(cannot("make a temporary folder"))?;
    let path = |name| folder.path().join(name);
    fs::write(path("program.s"), assembly.concat())
        .and_then(|()| fs::write(path("runtime.c"), include_str!("runtime.c")))
        .map_err(cannot("write the program"))?;
    let missing = |role: &str, name: &str, cause: io::Error| {
        let error = failure(format!("--run cannot start {role}, `{name}`: {cause}"));
        match cause.kind() {
            ErrorKind::NotFound => error
                .note(Loc::UNKNOWN, format!("on Debian: apt-get install {}", toolchain.packages)),
            _ => error,
        }
    };
    let compiler = &toolchain.compiler;
    let linked = Command::new(compiler)
        .args([path("program.s"), path("runtime.c"), "-lm".into(), "-o".into(), path("program")])
        .output()
        .map_err(|cause| missing("the C compiler", compiler, cause))?;
    if !linked.status.success() {
        let reason = String::from_utf8_lossy(&linked.stderr);
        return Err(failure(format!("`{compiler}` cannot link the program"))
            .note(Loc::UNKNOWN, reason.trim_end()));
    }
    // An emulator opens the program only later, so it is given a file that this process holds open.
    let file = File::open(path("program")).map_err(cannot("open the program"))?;
    let mut program = match toolchain.emulator.split_first() {
        None => Command::new(path("program")).spawn().map_err(cannot("start the program"))?,
        Some((emulator, flags)) => Command::new(emulator)
            .args(flags)
            .arg(format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()))
            .spawn()
            .map_err(|cause| missing("the emulator", emulator, cause))?,
    };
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
