//! A text that is long enough for threads reads, verifies and prints as it does on one.

use ropt::Tool;
use ropt::print::{PrintOptions, print};

/// The printed forms of a text, or its first error.
fn outcome(text: &str, threads: usize) -> Result<[String; 2], String> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    pool.install(|| {
        let mut cx = Tool::new().context();
        let source = cx.add_source("input", text).unwrap();
        let ir = ropt::parse::parse(&cx, source);
        let ir = ir.and_then(|ir| ropt::verify(&ir, ir.root()).map(|()| ir));
        let ir = ir.map_err(|error| error.render(&cx, false))?;
        let full = PrintOptions { generic: true, debug_info: true, ..PrintOptions::default() };
        Ok([PrintOptions::default(), full].map(|options| print(&ir, ir.root(), &options)))
    })
}

/// A function of many blocks, each of which uses a value and a block that are defined far from it.
fn long_function(blocks: usize) -> Vec<String> {
    let mut lines = vec![
        "#step = affine_map<(i) -> (i + 3)>".to_string(),
        "func.func private @pair(index) -> (index, index)".into(),
        "func.func @long(%n: index, %c: i1, %m: memref<?xindex>) -> index {".into(),
        format!("  cf.br ^b{blocks}"),
    ];
    for at in 0..blocks {
        lines.extend([
            format!("^b{at}(%in{at}: index):"),
            format!("  %a_long_name_{at}:2 = call @pair(%late) : (index) -> (index, index)"),
            "  affine.for %i = 0 to %n {".into(),
            "    %t = affine.apply #step(%i) loc(#here)".into(),
            "    scf.if %c { // a brace that does not end its line".into(),
            format!("      memref.store %a_long_name_{at}#1, %m[%t] : memref<?xindex>"),
            "    } else {".into(),
            format!("      %u = affine.apply affine_map<(i) -> (i * {})>(%t)", at % 7 + 2),
            "    }".into(),
            "  }".into(),
            format!("  %sum{at} = arith.addi %in{at},"),
            format!("      %a_long_name_{at}#0 {{mark = distinct[{}]<0>}} : index", at / 40),
            format!("  cf.cond_br %c, ^b{}(%sum{at} : index), ^end(%n : index)", (at + 1) % blocks),
        ]);
        if at % 20 != 0 {
            let marked = lines.len() - 2;
            lines[marked] = format!("      %a_long_name_{at}#0 : index");
        }
    }
    let end = ["  %late = arith.constant 7 : index", "  cf.br ^b0(%n : index)", "^end(%r: index):"];
    lines.push(format!("^b{blocks}:"));
    lines.extend(end.into_iter().chain(["  return %r : index", "}"]).map(String::from));
    lines.push("#here = loc(\"there\":1:2)".into());
    lines
}

#[test]
fn any_thread_count_prints_the_same() {
    let text = long_function(1000).join("\n");
    for text in [text.replace("distinct", "").replace("]<0>", "]"), text.replace('\n', "\r\n")] {
        let alone = outcome(&text, 1).unwrap();
        assert!(alone[0].contains("#map7"));
        assert!([2, 5].into_iter().all(|threads| outcome(&text, threads).unwrap() == alone));
    }
}

#[test]
fn any_thread_count_finds_the_same_fault() {
    // A release build has larger chunks.
    let lines = long_function(if cfg!(debug_assertions) { 20 } else { 500 });
    let faults = [
        ("%t = ", "%n = "),
        ("%u = ", "%late = "),
        ("%u = ", "%sum0 = "),
        ("%u = ", "%in2 = "),
        ("%m[%t] : memref<?xindex>", "%m[%t] : memref<9xindex>"),
        ("(%late)", "(%t)"),
        ("(%late)", "(%a_long_name_1#2)"),
        ("memref.store", "store"),
        ("memref.store", "return } x"),
        ("cf.cond_br %c, ", "cf.br ^b1(%n : index) ^b1(%x: index): cf.cond_br %c, "),
        ("^end(%n", "^nowhere(%n"),
        ("loc(#here)", "loc(#step)"),
    ];
    let mut random = fastrand::Rng::with_seed(3);
    for (right, wrong) in faults.into_iter().cycle().take(10 * faults.len()) {
        let mut lines = lines.clone();
        let fitting = lines.iter_mut().skip(40).filter(|line| line.contains(right));
        let line = random.choice(fitting.collect::<Vec<_>>()).unwrap();
        *line = line.replace(right, wrong);
        let text = lines.join("\n");
        assert_eq!(outcome(&text, 3).unwrap_err(), outcome(&text, 1).unwrap_err(), "{wrong}");
    }
}
