//! The programs that link and run a target's assembly.

/// How this host links and runs a target's programs.
#[derive(Clone, Debug)]
pub struct Toolchain {
    /// The C compiler, which assembles and links.
    pub compiler: String,
    /// The words of the command that go before a program's path. There are none on the target itself.
    pub emulator: Vec<String>,
    /// The Debian packages that hold these.
    pub packages: String,
}

impl Toolchain {
    /// `cc` if the host is a `processor`, and otherwise Debian's cross compiler and QEMU. `triple` starts
    /// the compiler's name, and `architecture` is Debian's name for it.
    pub fn debian(processor: &str, triple: &str, architecture: &str) -> Self {
        if processor == std::env::consts::ARCH {
            return Self {
                compiler: "cc".into(),
                emulator: Vec::new(),
                packages: "gcc libc6-dev".into(),
            };
        }
        Self {
            compiler: format!("{triple}-gcc"),
            emulator: vec![format!("qemu-{processor}"), "-L".into(), format!("/usr/{triple}")],
            packages: format!(
                "gcc-{} libc6-dev-{architecture}-cross qemu-user",
                triple.replace('_', "-")
            ),
        }
    }
}
