//! The `ropt` command.

use std::process::ExitCode;

use ropt::print::{PrintOptions, print};
use ropt::{Context, Result};

fn run(cx: &mut Context, text: String, options: &PrintOptions) -> Result<String> {
    let source = cx.add_source("<stdin>", text)?;
    let ir = ropt::parse::parse(cx, source)?;
    ropt::verify(&ir, ir.root())?;
    Ok(print(&ir, ir.root(), options))
}

fn main() -> std::io::Result<ExitCode> {
    let has_flag = |flag: &str| std::env::args().any(|arg| arg == flag);
    let mut cx = Context::new();
    cx.allow_unregistered = has_flag("--allow-unregistered-dialect");
    ropt::dialects::ALL.iter().for_each(|dialect| cx.register(dialect));
    let mut options = PrintOptions::default();
    options.generic = has_flag("--mlir-print-op-generic");
    match run(&mut cx, std::io::read_to_string(std::io::stdin())?, &options) {
        Ok(text) => println!("{text}"),
        Err(error) => {
            eprint!("{}", error.render(&cx, false));
            return Ok(ExitCode::FAILURE);
        }
    }
    Ok(ExitCode::SUCCESS)
}
