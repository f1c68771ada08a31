//! Holds the matcher to known verdicts, and to those of LLVM's FileCheck.

use std::fs;
use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Failed, Trial};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use ropt_test::filecheck::FileCheck;
use ropt_test::trial_needing;

const OURS: &str = env!("CARGO_BIN_EXE_ropt-filecheck");
const LLVM: &str = "FileCheck-22";
const RANDOM_CASES: usize = 300;

/// Flags, checks, an input that matches and one that does not. `;` stands for a line break.
#[rustfmt::skip]
const KNOWN: &[[&str; 4]] = &[
    ["", "CHECK: a  b;CHECK: c", "a\tb c", "c;a b"],
    ["", "CHECK: a;CHECK-NEXT: b;CHECK-SAME: c", "a\r;b c", "a;b;c"],
    ["", "CHECK: a;CHECK-NEXT: b", "a;b", "a b;b"],
    ["", "CHECK: a;CHECK-EMPTY:;CHECK-NEXT: b", "a;;b", "a; ;b"],
    ["", "CHECK: a;CHECK-NOT: b;CHECK: c", "b a c b", "a b c"],
    ["", "CHECK-DAG: a;CHECK-DAG: a;CHECK-DAG: b", "b a a", "b a"],
    ["", "CHECK-DAG: a;CHECK-NOT: x;CHECK-DAG: b", "a b", "b a"],
    ["", "CHECK-LABEL: f;CHECK: a;CHECK-LABEL: g", "f a g", "f g a g"],
    ["", "CHECK-COUNT-3: a;CHECK-NOT: a", "a a;a", "a a a a"],
    ["", "CHECK{LITERAL}: [[1, {{2}}]]", "[[1, {{2}}]]", "[[1, 2]]"],
    ["", "CHECK: {{^a[[:digit:]]{2,3}$}}", "a123", "a1234"],
    ["", r"CHECK: {{[]\-]+\.{x}}!", r"]\-.{x!", "]-a{x!"],
    ["", "CHECK: a{{[^x]*}}b", "a b", "a;b"],
    ["", "CHECK: [[X:%[a-z]+]] =;CHECK: [[[X]]]", "%ab =;[%ab]", "%ab =;[%a]"],
    ["", "CHECK: [[X:[a-z]+]], [[X]]{{$}}", "ab, ac;cd, cd", "ab, ac;cd, cde"],
    ["", ";CHECK: [[@LINE+1]] [[#@LINE - 1]]", "3 1", "2 2"],
    ["", "CHECK: r[[#N:]];CHECK: r[[#N+2]] [[#]]", "r9 r11 5", "r9 r10 5"],
    ["", "COM: CHECK: x;NOCHECK: x;CHECK-OTHER: x;CHECK: a", "a", "x"],
    ["--check-prefixes=A,B", "A: a;CHECK: x;B-NEXT: b", "a;b", "a"],
    ["-check-prefix=A -DX=b", "A: a[[X]]", "ab", "aX"],
    ["--implicit-check-not=x", "CHECK: a;CHECK: x", "a x", "x a x"],
    ["--match-full-lines", "CHECK: a b", " a b ", "a b c"],
    ["--strict-whitespace", "CHECK: a  b", "a  b", "a b"],
    ["--enable-var-scope", "CHECK: [[$G:.]]!;CHECK-LABEL: f;CHECK: [[$G]]", "a! f a", "a! f b"],
    ["--allow-empty", "CHECK-NOT: a", "", "a"],
];

/// Flags and checks that are refused, although the input seems to match.
const MISTAKES: &[[&str; 2]] = &[
    ["", "no directive"],
    ["", "CHECK:"],
    ["", "CHECK-NEXT: a"],
    ["", "CHECK: {{a"],
    ["", "CHECK: {{(a}}"],
    ["", "CHECK-NOT: [[UNDEFINED]]"],
    ["", "CHECK: a;CHECK-COUNT-0: a"],
    ["", "CHECK: a;CHECK-NEXT-NOT: b"],
    ["", "CHECK-LABEL: [[X:a]]"],
    ["--check-prefixes=A,B", "A: a"],
    ["--enable-var-scope", "CHECK: [[X:a]];CHECK-LABEL: f;CHECK: [[X]]"],
];

fn main() -> ExitCode {
    let trials = vec![
        Trial::test("known_verdicts", || known_verdicts(OURS)),
        Trial::test("failure_shows_the_nearest_line", failure_shows_the_nearest_line),
        trial_needing("llvm_gives_the_known_verdicts", &[LLVM], || known_verdicts(LLVM)),
        trial_needing("llvm_agrees_on_random_checks", &[LLVM], llvm_agrees_on_random_checks),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn accepts(program: &str, flags: &str, checks: &str, input: &str) -> Result<bool, Failed> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("checks"), checks.replace(';', "\n"))?;
    fs::write(folder.path().join("input"), input.replace(';', "\n"))?;
    let mut command = Command::new(program);
    command.current_dir(&folder).args(["checks", "--input-file=input"]);
    let status = command.args(flags.split_whitespace()).output()?.status;
    assert!(matches!(status.code(), Some(0..=2)), "{program} crashed on {checks:?} and {input:?}");
    Ok(status.success())
}

fn known_verdicts(program: &str) -> Result<(), Failed> {
    for [flags, checks, good, bad] in KNOWN {
        assert!(accepts(program, flags, checks, good)?, "{checks:?} must match {good:?}");
        assert!(!accepts(program, flags, checks, bad)?, "{checks:?} must not match {bad:?}");
    }
    for [flags, checks] in MISTAKES {
        assert!(!accepts(program, flags, checks, "a f a")?, "{checks:?} must be refused");
    }
    Ok(())
}

fn failure_shows_the_nearest_line() -> Result<(), Failed> {
    let checks = "CHECK: [[X:%.]] = constant\nCHECK: addi [[X]], %1";
    let failure = FileCheck::default().check("t", checks, "%0 = constant\nreturn\naddi %0, %2\n");
    let expected = "t:2: error: this matches nothing\n  CHECK: addi [[X]], %1\n  with X = %0\n  \
        searched from, input line 1: %0 = constant\n  nearest, input line 3: addi %0, %2";
    assert_eq!(failure, Err(expected.into()));
    Ok(())
}

fn llvm_agrees_on_random_checks() -> Result<(), Failed> {
    let kind = select(&["", "", "-NEXT", "-SAME", "-NOT", "-DAG", "-DAG", "-LABEL", "-COUNT-2"]);
    let pattern = select(&[
        "a",
        "b",
        "c",
        "a b",
        "{{[ab]+}}",
        "{{^}}b",
        "c{{$}}",
        "a{{.*}}c",
        "[[X:[a-c]]]",
        "[[X]]",
        "[[X:[a-c]]] [[X]]",
    ]);
    let directive = prop_oneof![
        12 => (kind, pattern).prop_map(|(kind, pattern)| format!("CHECK{kind}: {pattern};")),
        1 => Just("CHECK-EMPTY:;".to_string()),
    ];
    let checks = prop::collection::vec(directive, 1..4)
        .prop_map(|it| format!("CHECK: [[X:.]];{}", it.concat()));
    let words = select(&["a ", "b ", "c ", "a;", "b;", "c;", "ab  ", ";"]);
    let input = prop::collection::vec(words, 4..14).prop_map(|it| it.concat());
    let flags = select(&["", "", "", "--implicit-check-not=ab", "--match-full-lines"]);
    let (cases, mut runner, mut matches) = ((flags, checks, input), TestRunner::deterministic(), 0);
    for _ in 0..RANDOM_CASES {
        let (flags, checks, input) = cases.new_tree(&mut runner)?.current();
        let verdict = accepts(LLVM, flags, &checks, &input)?;
        assert_eq!(accepts(OURS, flags, &checks, &input)?, verdict, "{flags} {checks:?} {input:?}");
        matches += usize::from(verdict);
    }
    assert!((RANDOM_CASES / 10..RANDOM_CASES * 9 / 10).contains(&matches), "{matches} matched");
    Ok(())
}
