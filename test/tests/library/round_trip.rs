//! Whatever is printed parses back, and no input makes the parser, verifier or printer panic.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use ropt::parse::parse;
use ropt::print::{PrintOptions, print};
use ropt::{Attr, FloatFormat, Tool, Type, verify};

/// The text in the forms that `options` ask for, unless it is rejected.
fn reprint(text: &str, options: &[PrintOptions]) -> Result<Vec<String>, String> {
    let mut cx = Tool::new().context();
    cx.allow_unregistered = true;
    let source = cx.add_source("input", text).unwrap();
    let checked = parse(&cx, source).and_then(|ir| verify(&ir, ir.root()).map(|()| ir));
    let ir = checked.map_err(|error| error.render(&cx, false))?;
    Ok(options.iter().map(|options| print(&ir, ir.root(), options)).collect())
}

/// Checks that every form of accepted text reads back as the same IR.
fn round_trip(text: &str) -> Result<(), String> {
    let plain = PrintOptions::default;
    let forms = [
        plain(),
        PrintOptions { generic: true, debug_info: true, ..plain() },
        PrintOptions { width: Some(30), ..plain() },
    ];
    let printed = reprint(text, &forms)?;
    for form in &printed {
        let again = reprint(form, &forms[..1]).unwrap_or_else(|error| panic!("{error}\n{form}"));
        assert_eq!(again[0], printed[0]);
    }
    Ok(())
}

/// Each small part of the test files under a folder that is valid IR.
fn samples(folder: &Path, found: &mut Vec<String>) {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            samples(&path, found);
        } else if path.extension().is_some_and(|it| it == "mlir") {
            let text = std::fs::read_to_string(path).unwrap();
            let without_comments = |part: &str| {
                part.split_inclusive('\n').filter(|it| !it.trim().starts_with("//")).collect()
            };
            let parts = text.split("// -----").map(without_comments);
            let is_small = |part: &String| (50..6000).contains(&part.len());
            found.extend(parts.filter(is_small).filter(|part| reprint(part, &[]).is_ok()));
        }
    }
}

/// Words, and each other character alone.
fn pieces(text: &str) -> Vec<&str> {
    let in_word = |c: char| c.is_alphanumeric() || "_.%^@#!".contains(c);
    let mut all = Vec::new();
    for chunk in text.split_inclusive(|c| !in_word(c)) {
        let (word, mark) = chunk.split_at(chunk.trim_end_matches(|c| !in_word(c)).len());
        all.extend([word, mark].into_iter().filter(|it| !it.is_empty()));
    }
    all
}

fn mutated_sample() -> impl Strategy<Value = String> {
    const ODD: &[&str] =
        &["", "0", "-1", "9223372036854775807", "?", "index", "i0", "f32", "\"", "é"];
    let mut found = Vec::new();
    samples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("mlir"), &mut found);
    let edit = (any::<Index>(), any::<Index>(), proptest::option::weighted(0.3, select(ODD)));
    (select(found), proptest::collection::vec(edit, 1..3)).prop_map(|(text, edits)| {
        let mut pieces = pieces(&text);
        for (target, source, odd) in edits {
            let filled: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at] != " ").collect();
            let at = *target.get(&filled);
            // A piece of the same kind tends to get past the parser, to the verifier.
            let kind =
                |piece: &str| piece.chars().next().map(|c| if c.is_numeric() { '0' } else { c });
            let alike: Vec<&str> =
                pieces.iter().copied().filter(|it| kind(it) == kind(pieces[at])).collect();
            pieces[at] = odd.unwrap_or(alike[source.index(alike.len())]);
        }
        pieces.concat()
    })
}

fn attribute() -> impl Strategy<Value = String> {
    let float = (select(FloatFormat::ALL), any::<u64>()).prop_map(|(format, bits)| {
        format!("{:#x} : {}", bits >> 64_u32.saturating_sub(format.width()), format.name())
    });
    let integer = (any::<i128>(), 1..128_u32, select(&["i", "si"][..]))
        .prop_map(|(value, width, kind)| format!("{} : {kind}{width}", value >> (128 - width)));
    let string = any::<Vec<u8>>().prop_map(|bytes| {
        format!("\"{}\"", bytes.iter().map(|byte| format!("\\{byte:02x}")).collect::<String>())
    });
    let dense = (proptest::collection::vec(0..2_u8, 1..130), select(&["i1", "ui7", "i65"][..]))
        .prop_map(|(all, ty)| format!("dense<{all:?}> : tensor<{}x{ty}>", all.len()));
    let ty = "(memref|tensor)<(([0-9]|\\?)x){0,3}(i[1-9]|bf16|vector<\\[2\\]xindex>)>";
    let map = "affine_map<\\(i\\) -> \\(i (\\+|\\*|mod|floordiv) -?[1-4]\\)>";
    prop_oneof![float, integer, string, dense, ty, map].prop_recursive(3, 16, 4, |inner| {
        prop_oneof![
            proptest::collection::vec(inner.clone(), 0..4)
                .prop_map(|all| format!("[{}]", all.join(","))),
            (inner.clone(), inner.clone()).prop_map(|(a, b)| format!("{{z = {a}, \"y y\" = {b}}}")),
            inner.prop_map(|it| format!("loc(fused<{it}>[\"a\":1:2])")),
        ]
    })
}

fn seeded(cases: u32) -> ProptestConfig {
    let cases = std::env::var("PROPTEST_CASES").map_or(cases, |it| it.parse().unwrap());
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(22),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn attributes_print_and_parse_back(attribute in attribute()) {
        prop_assert_eq!(round_trip(&format!("\"t.op\"() {{x = {attribute}}} : () -> ()")), Ok(()));
    }

    #[test]
    fn floats_keep_their_bits(format in select(FloatFormat::ALL), bits: u128) {
        let cx = Tool::new().context();
        let attr = Attr::float_bits(&cx, Type::float(format), bits >> (128 - format.width()));
        let text = format!("%c = arith.constant {}", attr.show(&cx));
        let ir = ropt::parse::parse_text(&cx, &text).unwrap();
        prop_assert_eq!(ir.attr_named(ir.first_op(ir.body()).unwrap(), "value"), Some(attr));
    }

    #[test]
    fn mutated_input_is_rejected_or_parses_back(text in mutated_sample()) {
        if let Err(error) = round_trip(&text) {
            prop_assert!(error.contains("error: "), "{error}");
        }
    }
}
