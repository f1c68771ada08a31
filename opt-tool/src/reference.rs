//! Reference pages in Markdown, made from the declarations of dialects and passes.

use std::fmt::Write;

use pretty::{Arena, DocAllocator};
use ropt_dialects::machine::Instruction;
use ropt_ir::def::{Arity, Blocks, Format, TypeSource, ValueDef};
use ropt_ir::prelude::*;

/// The width to which syntax is laid out.
const WIDTH: usize = 96;

const TRAITS: [(Traits, &str); 10] = [
    (Traits::NO_EFFECTS, "has no effects"),
    (Traits::SPECULATABLE, "may be speculated"),
    (Traits::RECURSIVE_EFFECTS, "has the effects of its regions"),
    (Traits::COMMUTATIVE, "is commutative"),
    (Traits::ELEMENTWISE, "works lane by lane"),
    (Traits::CONSTANT, "is a constant"),
    (Traits::TERMINATOR, "ends a block"),
    (Traits::ISOLATED, "uses no value from outside in its regions"),
    (Traits::SYMBOL, "defines a symbol"),
    (Traits::SYMBOL_TABLE, "is a symbol table"),
];

/// The page of some passes and their options.
pub fn passes(passes: &[PassDef]) -> String {
    let mut page = String::from("# Passes\n\n| Pass | Option | Does |\n|---|---|---|\n");
    let mut passes = passes.to_vec();
    passes.sort_by_key(|pass| pass.name);
    for pass in passes {
        page += &row([&format!("`--{}`", pass.name), "", pass.summary]);
        page.extend(
            pass.options.iter().map(|(name, summary)| row(["", &format!("`{name}`"), summary])),
        );
    }
    page
}

/// The page of a dialect's types, attributes and ops.
pub fn dialect(cx: &Context, dialect: &DialectDef) -> String {
    let mut page = format!("# The `{}` dialect\n", dialect.name);
    for (sigil, defs) in [('!', dialect.types), ('#', dialect.attrs)] {
        defs.iter().for_each(|def| parametric(&mut page, sigil, def));
    }
    for def in dialect.enums {
        let cases: Vec<_> = def.cases.iter().map(|(keyword, _)| format!("`{keyword}`")).collect();
        let count = if def.separator.is_some() { "Any" } else { "One" };
        _ = write!(page, "\n## `#{}`\n\n{count} of {}.\n", def.name, cases.join(", "));
    }
    let mut ops: Vec<_> = dialect.op_defs().collect();
    ops.sort_by_key(|def| def.name);
    let (instructions, ops): (Vec<_>, Vec<_>) =
        ops.into_iter().partition(|def| def.interface::<Instruction>().is_some());
    ops.into_iter().for_each(|def| op(&mut page, cx, def));
    if !instructions.is_empty() {
        page.push_str("\n## Instructions\n\n| Op | Assembly |\n|---|---|\n");
        page.extend(
            instructions.iter().map(|def| row([&format!("`{}`", def.name), def.doc.trim()])),
        );
    }
    page
}

fn row<const N: usize>(cells: [&str; N]) -> String {
    format!("| {} |\n", cells.map(|cell| cell.replace('|', r"\|").replace('\n', " ")).join(" | "))
}

fn heading(page: &mut String, name: &str, doc: &str) {
    _ = writeln!(page, "\n## `{name}`");
    if !doc.trim().is_empty() {
        _ = writeln!(page, "\n{}", doc.trim());
    }
}

fn parametric(page: &mut String, sigil: char, def: &ParametricDef) {
    heading(page, &format!("{sigil}{}", def.name), def.doc);
    if let Some(format) = def.format {
        let name_of =
            |slot| if let Slot::Attr(at) = slot { def.parameters[usize::from(at)].0 } else { "" };
        syntax(page, &format!("{sigil}{}{}", def.name, spell(format, &name_of)));
    }
    if !def.parameters.is_empty() {
        page.push_str("\n| Parameter | Is |\n|---|---|\n");
    }
    for (index, (name, codec)) in def.parameters.iter().enumerate() {
        let optional = if index < def.required { "" } else { ", optional" };
        *page += &row([&format!("`{name}`{optional}"), codec.description]);
    }
}

fn op(page: &mut String, cx: &Context, def: &OpDef) {
    heading(page, def.name, def.doc);
    if let Some(format) = def.format {
        syntax(page, &format!("{}{}", def.name, spell(format, &|slot| part_name(def, slot))));
    }
    let parts = parts(cx, def);
    if !parts.is_empty() {
        _ = write!(page, "\n| Part | Kind | Is |\n|---|---|---|\n{parts}");
    }
    facts(page, def);
}

fn facts(page: &mut String, def: &OpDef) {
    let traits = TRAITS.iter().filter(|(it, _)| def.has(*it)).map(|(_, text)| text.to_string());
    let effects = def.effects.iter().map(|effect| {
        let on = effect.on.map_or("memory".into(), |slot| format!("`{}`", part_name(def, slot)));
        format!("{}s {on}", format!("{:?}", effect.kind).to_lowercase())
    });
    let parents: Vec<_> = def.parents.iter().map(|parent| format!("`{}`", parent.name)).collect();
    let place = (!parents.is_empty()).then(|| format!("stands in {}", parents.join(" or ")));
    let facts: Vec<_> = traits.chain(effects).chain(place).collect();
    if !facts.is_empty() {
        _ = writeln!(page, "\nIt {}.", facts.join("; "));
    }
}

fn parts(cx: &Context, def: &OpDef) -> String {
    let part = |name: &str, kind: &str, arity, is: &str| {
        let kind = match arity {
            Arity::One => kind.into(),
            Arity::Optional => format!("optional {kind}"),
            Arity::Variadic => format!("{kind}s"),
        };
        row([&format!("`{name}`"), &kind, is])
    };
    let values = |all: &'static [ValueDef], kind| {
        all.iter().map(move |it| part(it.name, kind, it.arity, &type_of(cx, def, it)))
    };
    let attrs = def.attrs.iter().map(|it| {
        let default = it.default.map(|make| format!("; `{}` by default", make(cx).show(cx)));
        let arity = if it.optional || default.is_some() { Arity::Optional } else { Arity::One };
        part(
            it.name,
            "attribute",
            arity,
            &format!("{}{}", it.codec.description, default.unwrap_or_default()),
        )
    });
    let regions = def.regions.iter().map(|it| {
        let blocks = match it.blocks {
            Blocks::Any => "any number of blocks",
            Blocks::One => "one block",
            Blocks::AtMostOne => "one block or none",
        };
        part(it.name, "region", it.arity, blocks)
    });
    let successors =
        def.successors.iter().map(|it| part(it.name, "successor", it.arity, "a block"));
    let inputs = values(def.operands, "operand").chain(attrs).chain(regions).chain(successors);
    inputs.chain(values(def.results, "result")).collect()
}

fn type_of(cx: &Context, def: &OpDef, value: &ValueDef) -> String {
    let first_of = |class| def.operands.iter().chain(def.results).find(|it| it.class == class);
    let name_of = |class| first_of(class).map_or("a type".into(), |it| format!("`{}`", it.name));
    let class = &def.types[usize::from(value.class)];
    match class.source {
        TypeSource::Exact(ty) => format!("`{}`", ty.show(cx)),
        TypeSource::Made(make) => format!("`{}`", make(cx).show(cx)),
        _ if first_of(value.class).is_some_and(|first| first.name != value.name) => {
            format!("of the type of {}", name_of(value.class))
        }
        TypeSource::Derived(how, from) => format!("{} of {}", how.description, name_of(from)),
        TypeSource::Attr(slot) => {
            format!("of the type of `{}`", def.attrs[usize::from(slot.0)].name)
        }
        _ => class.constraint.unwrap_or(&ANY).description.into(),
    }
}

fn part_name(def: &OpDef, slot: Slot) -> &'static str {
    match slot {
        Slot::Operand(at) => def.operands[usize::from(at)].name,
        Slot::Result(at) => def.results[usize::from(at)].name,
        Slot::Attr(at) => def.attrs[usize::from(at)].name,
        Slot::Region(at) => def.regions[usize::from(at)].name,
        Slot::Successor(at) => def.successors[usize::from(at)].name,
    }
}

/// A format as the text that it stands for, with `$name` for a part and `(...)?` around what is optional.
fn spell(steps: &[Format], name_of: &dyn Fn(Slot) -> &'static str) -> String {
    let names = |slots: &[Slot]| {
        slots.iter().map(|&it| format!("${}", name_of(it))).collect::<Vec<_>>().join(", ")
    };
    let step = |step: &Format| match *step {
        Format::Literal(text) => text.into(),
        Format::Space | Format::Newline => " ".into(),
        Format::Variable(slot) => names(&[slot]),
        Format::Flag(_) => String::new(),
        Format::Types(slots) => format!("type({})", names(slots)),
        Format::FunctionalType(from, to) => {
            format!("(type({})) -> type({})", names(from), names(to))
        }
        Format::AttrDict(..) => " attr-dict".into(),
        Format::Optional(_, group) => format!(" ({})?", spell(group, name_of).trim()),
        Format::AnyOrder(groups) => spell(groups, name_of),
        Format::Custom(_, slots) => format!("custom({})", names(slots)),
    };
    steps.iter().map(step).collect()
}

fn syntax(page: &mut String, text: &str) {
    let arena = Arena::<()>::new();
    let words = arena.intersperse(text.split_whitespace(), arena.softline()).nest(4);
    _ = writeln!(page, "\n```text\n{}\n```", words.pretty(WIDTH));
}
