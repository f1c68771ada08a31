//! The line that a long run shows. This program serves as a tool with a slow pass.

use std::process::{Command, ExitCode, Stdio};
use std::time::Duration;

use libtest_mimic::Failed;
use ropt::prelude::*;

const SLOW: PassDef =
    PassDef::function("slow", "Waits at @slow, and fails there", |ir, _, root| {
        let name = ir.cx().ident("slow");
        let Some(op) = ir.walk(root).find(|&op| ir.symbol_name(op) == Some(name)) else {
            return Ok(());
        };
        std::thread::sleep(Duration::from_secs(2));
        Err(ir.error(op, "took its time"))
    });

pub fn serve_as_tool() -> Option<ExitCode> {
    std::env::var_os("SLOW_TOOL").map(|_| Tool::new().pass(SLOW).main())
}

pub fn shows_only_on_a_slow_terminal_run() -> Result<(), Failed> {
    let (folder, tool) = (tempfile::tempdir()?, std::env::current_exe()?);
    // Small functions would be worked on together, and counted so.
    let body = (0..500).map(|n| format!("%{n} = arith.constant {n} : i32 ")).collect::<String>();
    let text =
        ["a", "slow", "c"].map(|name| format!("func.func @{name}() {{ {body}return }}\n")).concat();
    std::fs::write(folder.path().join("in.mlir"), text)?;
    let runs = ["--slow", "--slow 2>&1 | cat", "--cse"].map(|rest| {
        Command::new("script")
            .args(["-qc", &format!("\"$SLOW_TOOL\" in.mlir {rest}"), "/dev/null"])
            .envs([("SLOW_TOOL", tool.as_os_str()), ("TERM", "xterm".as_ref())])
            .current_dir(&folder)
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .spawn()
    });
    let mut screens = Vec::new();
    for run in runs {
        screens.push(String::from_utf8(run?.wait_with_output()?.stdout)?);
    }
    let [slow, piped, quick] = &screens[..] else { unreachable!() };
    assert!(
        slow.contains(" s: slow, function 2 of 3\x1b[K\r\x1b[Kin.mlir:2:1: error:"),
        "{slow:?}"
    );
    assert!(piped.starts_with("in.mlir:2:1: error:"), "{piped:?}");
    assert!(quick.starts_with("module {"), "{quick:?}");
    Ok(())
}
