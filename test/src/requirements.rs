//! Tests that need a program which may be missing.

use std::env;

use libtest_mimic::{Failed, Trial};

/// A test that needs programs on `PATH`, or a host such as `x86_64`. Without them it shows as
/// ignored, or fails if the variable `CI` is set.
pub fn trial_needing(
    name: impl Into<String>,
    needs: &[impl AsRef<str>],
    test: impl FnOnce() -> Result<(), Failed> + Send + 'static,
) -> Trial {
    match needs.iter().map(AsRef::as_ref).find(|need| !is_met(need)) {
        None => Trial::test(name, test),
        Some(need) => {
            let failure = format!("this test needs `{need}`").into();
            Trial::test(name, || Err(failure)).with_ignored_flag(env::var_os("CI").is_none())
        }
    }
}

fn is_met(need: &str) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    need == env::consts::ARCH || env::split_paths(&folders).any(|it| it.join(need).is_file())
}
