//! Pipelines as text, and passes' options.

use ropt::Severity;
use ropt::pass::{PassManager, Pipeline};
use ropt::prelude::*;

use crate::transcript;

struct Say(String);

impl Pass for Say {
    fn name(&self) -> &str {
        "say"
    }

    fn run(&self, ir: &mut Ir, env: &mut Env, root: Op) -> Result {
        let text = format!("{} in {}", self.0, ir.name(root));
        env.report(Diagnostic::new(Severity::Remark, Loc::UNKNOWN, text));
        Ok(())
    }
}

const SAY: PassDef = PassDef::new("say", "Reports a text", |args| {
    let text = args.get("text", "hi".to_string())?.repeat(args.get("times", 1)?);
    Ok(Box::new(Say(if args.get("loud", false)? { text.to_uppercase() } else { text })))
})
.options(&[("text", "What to say"), ("times", "How often"), ("loud", "In capitals")]);

fn run(pipeline: &str) -> Result<Vec<String>> {
    let (cx, mut manager) = (ropt::Tool::new().context(), PassManager::default());
    manager.passes = Pipeline::parse(pipeline)?.create(&cx, &[SAY], &manager.settings)?;
    let seen = transcript(&manager, "module { module @inner { func.func @f() { return } } }");
    Ok(seen.lines().filter_map(|line| line.strip_prefix("remark: ")).map(String::from).collect())
}

#[test]
fn passes_nest_and_take_options() {
    let pipeline = "builtin.module(say{times=2 loud}, func.func(say{text=never}),
        builtin.module(func.func(say{text='a, b}' loud=0}), any(say{text={x{y}}})))";
    let expected = ["HIHI in builtin.module", "a, b} in func.func", "x{y} in func.func"];
    assert_eq!(run(pipeline).unwrap(), expected);
    assert_eq!(run("say").unwrap(), ["hi in builtin.module"]);
}

#[test]
fn what_is_printed_parses_back() {
    for text in ["", "a,b(c(),d{e f=1,2 g='h \"i' j={'\" } k=})", "any(builtin.module(a))"] {
        let pipeline = Pipeline::parse(text).unwrap();
        assert_eq!(Pipeline::parse(&pipeline.to_string()).unwrap(), pipeline);
    }
}

#[test]
fn mistakes_are_explained() {
    for (pipeline, explanation) in [
        ("sey", "there is no pass `sey`; did you mean `say`?"),
        ("say{time=2}", "the pass `say` has no option `time`; did you mean `times`?"),
        ("say{times=many}", "the option `times` of `say` cannot be `many`"),
        ("func.fun(say)", "did you mean `func.func`?"),
        ("arith.addi(say)", "passes cannot nest in `arith.addi`"),
        ("any(say", "at character 8 of"),
        ("say,,say", "expected a name at character 5 of"),
        ("say{text='oh}", "a quote or brace is never closed at character 10"),
        (&"any(".repeat(100_000), "a pipeline may nest only 256 levels"),
    ] {
        let error = run(pipeline).unwrap_err().to_string();
        assert!(error.contains(explanation), "{error}");
    }
}
