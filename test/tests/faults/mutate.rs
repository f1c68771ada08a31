//! Small changes to a file. Most keep its syntax, so that they reach the verifier and the passes.

use std::ops::Range;
use std::sync::LazyLock;

use fastrand::Rng;
use regex::Regex;

const NUMBERS: &[&str] = &[
    "0",
    "0",
    "1",
    "1",
    "2",
    "3",
    "7",
    "-1",
    "-1",
    "-2",
    "64",
    "65",
    "255",
    "256",
    "1000",
    "65536",
    "2147483647",
    "2147483648",
    "-2147483648",
    "4294967296",
    "4611686018427387904",
    "9223372036854775807",
    "-9223372036854775807",
    "-9223372036854775808",
    "18446744073709551616",
    "?",
    "1.5",
];
const TYPES: &[&str] = &[
    "i0",
    "i1",
    "i1",
    "i7",
    "i8",
    "i16",
    "i32",
    "i64",
    "i65",
    "i128",
    "i1024",
    "i16777215",
    "ui8",
    "si32",
    "index",
    "index",
    "f16",
    "bf16",
    "f32",
    "f64",
    "f80",
    "f128",
    "f8E5M2",
    "none",
    "complex<f32>",
    "vector<f32>",
    "vector<3xi1>",
    "vector<4xi32>",
    "vector<8xf32>",
    "vector<2x3xindex>",
    "vector<[4]xf32>",
    "tensor<?xi32>",
    "tensor<2xf32>",
    "memref<i8>",
    "memref<?xf32>",
    "memref<*xi32>",
    "memref<0xi32, 300>",
    "tuple<>",
    "!mem.ptr",
    "(i32) -> i32",
];
const JUNK: &[&str] = &[
    "(", ")", "{", "}", "[", "]", "<", ">", ",", ":", "=", "\"", "\\", "#", "%", "^", "@", "->",
    "\0", "é", "\n", "x",
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:[ \[<(x])(-?\d+|\?)"));
static TYPE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ (<x]([su]?i\d+|b?f\d+|index)\b"));
static SHAPED: LazyLock<Regex> = LazyLock::new(|| pattern(r"((?:vector|memref|tensor)<[^<>]*>)"));
/// Kinds of words that can stand for each other.
static WORDS: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    [
        r"(%\w+)",
        r"(%\w+)",
        r"(\^\w+)",
        r"(@\w+)",
        r"\b([a-z]+\.[a-z_]+)\b",
        r"[ <(]([a-z]\w*)[,>)]",
        r"(\[[^\[\]]*\])",
    ]
    .map(pattern)
});
/// One item of a list, with its comma.
static ITEM: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(, [^,()\[\]{}<>:\n]+|\d+x|\w+ = [^,{}\n]+, )"));

fn find(rng: &mut Rng, kind: &Regex, text: &str) -> Option<Range<usize>> {
    rng.choice(Vec::from_iter(kind.captures_iter(text).filter_map(|it| it.get(1))))
        .map(|it| it.range())
}

/// Replaces one word of a kind, or all that equal it.
fn replace(rng: &mut Rng, kind: &Regex, text: &str, new: &str, everywhere: bool) -> Option<String> {
    let chosen = find(rng, kind, text)?;
    let equal = kind
        .captures_iter(text)
        .filter_map(|it| it.get(1))
        .filter(|it| it.as_str() == &text[chosen.clone()]);
    let (mut edited, places) = (text.to_owned(), Vec::from_iter(equal.map(|it| it.range())));
    places
        .into_iter()
        .rev()
        .filter(|it| everywhere || *it == chosen)
        .for_each(|place| edited.replace_range(place, new));
    Some(edited)
}

fn edit_lines(rng: &mut Rng, text: &str, other: &str) -> Option<String> {
    let mut lines = Vec::from_iter(text.lines());
    let (from, to) = (rng.choice(0..lines.len())?, rng.usize(..lines.len()));
    match rng.u8(..4) {
        0 => _ = lines.remove(from),
        1 => lines.swap(from, to),
        2 => lines.insert(to, lines[from].split_once(" = ").map_or(lines[from], |it| it.1)),
        _ => lines.insert(to, rng.choice(Vec::from_iter(other.lines()))?),
    }
    Some(lines.join("\n"))
}

/// One change, perhaps with a piece of another file.
pub fn mutate(rng: &mut Rng, text: &str, other: &str) -> Option<String> {
    let (everywhere, donor) = (rng.u8(..4) > 0, if rng.u8(..4) == 0 { other } else { text });
    let (kind, new, everywhere) = match rng.u8(..20) {
        0..=4 => (&*NUMBER, *rng.choice(NUMBERS)?, rng.bool()),
        5..=8 => (&*TYPE, *rng.choice(TYPES)?, everywhere),
        9 => (&*SHAPED, *rng.choice(TYPES)?, everywhere),
        10 => (&*SHAPED, &donor[find(rng, &SHAPED, donor)?], everywhere),
        11..=14 => {
            let kind = rng.choice(&*WORDS)?;
            (kind, &donor[find(rng, kind, donor)?], false)
        }
        15..=16 => {
            let item = &text[find(rng, &ITEM, text)?];
            let new = item.repeat(2 * rng.usize(..2));
            return Some(text.replacen(item, &new, if everywhere { usize::MAX } else { 1 }));
        }
        17..=18 => return edit_lines(rng, text, other),
        _ => {
            let start = text.floor_char_boundary(rng.usize(..=text.len()));
            let end = text.floor_char_boundary(start + [0, 1, 5, text.len()][rng.usize(..4)]);
            return Some([&text[..start], rng.choice(JUNK)?, &text[end..]].concat());
        }
    };
    replace(rng, kind, text, new, everywhere)
}
