//! Checks every target-independent rule against the interpreter. `ROPT_RULE_EFFORT=20` looks harder.

mod common;

use std::process::ExitCode;
use std::sync::LazyLock;

use libtest_mimic::{Arguments, Completion, Failed, Trial};
use ropt::check::{Coverage, PassChecker, RuleChecker, compare_functions};
use ropt::parse::parse_text;
use ropt::pass::{FiredRules, PassManager};
use ropt::passes::codegen::legalize::EXPANSIONS;
use ropt::passes::codegen::{Options, Stage};
use ropt::passes::conversion::LOWERINGS;
use ropt::passes::layout::DataLayout;
use ropt::passes::transforms::{Canonicalize, GENERIC};
use ropt::rewrite::Pattern;
use ropt::{Context, Ir, Mapping, Tool, Type};
use ropt_test::random::Generator;

const RANDOM_PROGRAMS: u64 = 16;

static CONTEXT: LazyLock<Context> = LazyLock::new(|| {
    let mut cx = Tool::new().context();
    cx.allow_unregistered = true;
    cx
});
/// The rules that have rewritten a function of the test files which was then found to do the same.
static SEEN_AT_WORK: LazyLock<Result<FiredRules, Failed>> = LazyLock::new(check_test_files);

/// Each rule, and the stage that applies it.
fn all_rules() -> impl Iterator<Item = (Stage, &'static Pattern)> {
    let canonical = CONTEXT
        .dialects()
        .flat_map(|dialect| dialect.canonical)
        .chain([&GENERIC, &ropt::passes::optimize::RULES]);
    let lowerings = LOWERINGS.iter().flat_map(|lowering| lowering.patterns);
    let lists =
        canonical.map(|it| (Stage::Optimize, it)).chain(lowerings.map(|it| (Stage::Lower, it)));
    let lists = lists.chain(EXPANSIONS.iter().map(|it| (Stage::Legalize, it)));
    lists.flat_map(|(stage, list)| list.iter().map(move |rule| (stage, rule)))
}

/// A checker that builds only what the stage leaves to a single rule.
fn checker(stage: Stage, rule: &Pattern) -> Result<RuleChecker<'static>, Failed> {
    let (mut checker, mut manager) = (RuleChecker::new(&CONTEXT), PassManager::default());
    checker.effort = std::env::var("ROPT_RULE_EFFORT").map_or(Ok(1), |text| text.parse())?;
    if stage != Stage::Optimize {
        common::rendered(&CONTEXT, Tool::new().backend(Some("x86_64"), &Options::default()))?
            .configure(&mut manager);
        checker.settings = manager.settings;
        checker.shapes = &[&[2], &[4]];
    }
    if stage == Stage::Legalize {
        checker.types.retain(|&ty| ty != Type::INDEX);
        checker.poison_may_stop = true;
        if rule.root.is_some_and(|root| ["arith", "math"].contains(&root.dialect())) {
            checker.shapes = &[];
        }
    }
    Ok(checker)
}

fn check(stage: Stage, rule: &Pattern) -> Result<Completion, Failed> {
    let mut checker = checker(stage, rule)?;
    if let Coverage::OutOfScope(reason) = checker.check(rule)? {
        let is_seen = SEEN_AT_WORK.as_ref().is_ok_and(|seen| seen.contains(rule));
        return Ok(if is_seen {
            Completion::Completed
        } else {
            Completion::ignored_with(format!("{reason}, and no test file reaches it"))
        });
    }
    let is_on_indices = |text: &str| text.to_lowercase().contains("index");
    if stage != Stage::Legalize
        && (is_on_indices(rule.text) || rule.root.is_some_and(|it| is_on_indices(it.name)))
    {
        let layout = checker.settings.get().copied().unwrap_or(ropt::passes::TARGETS[0].layout());
        checker.settings.set(DataLayout { pointer_bits: 32, ..layout });
        (checker.index_bits, checker.counts_through, checker.seed) = (32, false, 1);
        checker
            .check(rule)
            .map(drop)
            .or_else(|error| if error.is_wrong() { Err(error) } else { Ok(()) })?;
    }
    Ok(Completion::Completed)
}

fn canonicalized<'c>(
    ir: &Ir<'c>,
    manager: &mut PassManager,
    fired: &FiredRules,
) -> ropt::Result<Ir<'c>> {
    let mut copy = ir.duplicate();
    manager.settings = Default::default();
    manager.settings.set(fired.clone());
    manager.run(&mut copy, &mut Vec::new()).map(|()| copy)
}

/// Rules on control flow, memory and shapes need more around them than the checker can build. So each
/// function of the test files is canonicalized and compared, as are some random programs. A program that is compiled and executed
/// vouches for the rules that rewrite it.
fn check_test_files() -> Result<FiredRules, Failed> {
    let (cx, seen, mut manager) = (&*CONTEXT, FiredRules::default(), PassManager::default());
    manager.add(Canonicalize::default());
    for (path, text) in common::test_files()? {
        if common::is_executed(&path, &text, "x86_64") {
            for optimize in [false, true] {
                common::compile(&text, "x86_64", None, optimize, &seen)?;
            }
            continue;
        }
        let parts = text.split("// -----").filter_map(|part| parse_text(cx, part).ok());
        for before in parts.filter(|ir| ropt::verify(ir, ir.root()).is_ok()) {
            let after = canonicalized(&before, &mut manager, &FiredRules::default());
            let compared = after.and_then(|after| compare_functions(&before, &after));
            let compared = compared
                .map_err(|error| format!("{}: {}", path.display(), error.render(cx, false)))?;
            for function in before
                .ops(before.body())
                .filter(|&op| before.symbol_name(op).is_some_and(|it| compared.contains(&it)))
            {
                let mut alone = Ir::new(cx);
                alone.import(&before, function, &mut Mapping::default());
                common::rendered(cx, canonicalized(&alone, &mut manager, &seen))?;
            }
        }
    }
    manager.observers.push(Box::new(PassChecker::default()));
    common::with_module(&Generator::default().module(0..RANDOM_PROGRAMS), |ir| {
        canonicalized(ir, &mut manager, &seen).map(drop)
    })?;
    Ok(seen)
}

fn main() -> ExitCode {
    let trial = |(stage, rule): (Stage, &'static Pattern)| {
        let file = rule.file.split_once("src/").map_or(rule.file, |it| it.1);
        Trial::ignorable_test(
            format!("{file}: {}: {}", rule.root.map_or("any op", |it| it.name), rule.text),
            move || check(stage, rule),
        )
    };
    let files = Trial::test("the functions of the test files keep their meaning", || {
        SEEN_AT_WORK.clone().map(drop)
    });
    libtest_mimic::run(
        &Arguments::from_args(),
        [files].into_iter().chain(all_rules().map(trial)).collect(),
    )
    .exit_code()
}
