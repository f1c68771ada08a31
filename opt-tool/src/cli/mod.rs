//! The command line.

mod compiling;
mod dumps;
mod execute;
mod expected;
mod files;
mod flags;
mod interpret;
mod job;
mod listings;
mod options;
mod progress;
mod timing;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use ropt_ir::{Context, Diagnostic, Loc, Result};

pub(crate) use self::files::tell;
use self::job::Job;
use self::options::Options;
pub use self::timing::Timing;
use crate::Tool;

pub(crate) fn main(tool: &Tool) -> ExitCode {
    let matches = match flags::read(tool) {
        Ok(matches) => matches,
        Err(message) => {
            _ = message.print();
            return ExitCode::from(u8::from(message.use_stderr()));
        }
    };
    let mut cx = ManuallyDrop::new(tool.context());
    let status = Options::new(tool, &matches).and_then(|options| run(tool, &options, &mut cx));
    status.unwrap_or_else(|error| {
        files::show(&cx, &error);
        ExitCode::FAILURE
    })
}

fn run(tool: &Tool, options: &Options, cx: &mut Context) -> Result<ExitCode> {
    if let Some(listing) = listings::asked_for(tool, options, cx)? {
        files::write(options.output.as_deref(), &[listing])?;
        return Ok(ExitCode::SUCCESS);
    }
    cx.allow_unregistered = options.allow_unregistered;
    let job = Job::new(tool, options, cx)?;
    let (name, text) = files::read(options.input.as_deref())?;
    let source = cx.add_source(name, text)?;
    job.run(cx, source)
}

/// An error that is about no place in the input.
fn failure(text: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, text)
}
