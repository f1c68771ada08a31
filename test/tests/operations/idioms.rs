//! Short sequences of integer ops that a target may do in one instruction, and ones that only look so.

use crate::cases::{Cases, branch, width};

/// Each computes `%r`. `T` is the type, `; ` a new line, and `#5` a constant. `%n` is a count below the width `W`.
const VALUES: &[&str] = &[
    "%x = shli %a, #3; %y = shrui %a, #W-3; %r = ori %x, %y",
    "%x = shli %a, #3; %y = shrui %a, #W-2; %r = ori %y, %x",
    "%m = subi #W, %n; %x = shli %a, %n; %y = shrui %a, %m; %r = ori %x, %y",
    "%s = subi #0, %b; %m = andi %s, #W-1; %x = shli %a, %n; %y = shrui %a, %m; %r = ori %x, %y",
    "%s = subi #0, %b; %m = andi %s, #W-1; %x = shli %a, %m; %y = shrui %a, %n; %r = ori %x, %y",
    "%r = shli %a, %n",
    "%m = andi %b, #7; %r = shrsi %a, %m",
    "%r = andi %a, #255",
    "%r = andi %a, #65535",
    "%r = andi %a, #4294967295",
    "%x = xori %a, #-1; %r = andi %b, %x",
    "%x = addi %a, #-1; %r = andi %a, %x",
    "%x = subi %a, #1; %r = xori %x, %a",
    "%x = subi #0, %a; %r = andi %a, %x",
    "%x = shli #1, %n; %y = subi %x, #1; %r = andi %a, %y",
    "%x = shli #-1, %n; %y = xori %x, #-1; %r = andi %y, %a",
    "%x = muli %a, #9; %r = subi %x, #100",
    "%x = shli %a, #2; %y = addi %x, %b; %r = addi %y, #-7",
    "%t = cmpi ult, %a, %b; %x = extui %t; %r = addi %c, %x",
    "%t = cmpi ugt, %a, %b; %x = extui %t; %r = subi %c, %x",
    "%t = cmpi ult, %a, %b; %x = extui %t; %y = addi %c, %a; %r = addi %x, %y",
    // An operand that is shifted, inverted or multiplied on its way in.
    "%x = shrsi %a, #3; %r = subi %b, %x",
    "%x = shrui %a, #W-1; %r = andi %x, %b",
    "%x = shli %a, #5; %r = ori %b, %x",
    "%x = shrui %a, #2; %r = xori %b, %x",
    "%x = xori %a, #-1; %r = ori %b, %x",
    "%x = xori %a, #-1; %r = xori %x, %b",
    "%x = muli %a, %b; %r = subi %c, %x",
    "%x = shrui %a, #4; %r = andi %x, #15",
    "%x = shrui %a, #W-2; %r = andi %x, #15",
    "%t = cmpi ule, %a, %b; %x = addi %c, #1; %r = select %t, %x, %c",
    "%t = cmpi uge, %a, %b; %x = extui %t; %r = subi %c, %x",
    "%x = load; %l, %r = mului_extended %b, %x",
    // The carry of a sum.
    "%s = addi %a, %b; %t = cmpi ult, %s, %a; %x = extui %t; %y = addi %c, %x; %r = xori %y, %s",
    "%s = addi %a, %b; %t = cmpi ult, %s, %b; %x = extui %t; %z = addi %c, %s; %r = addi %z, %x",
    "%x = load; %s = addi %b, %x; %t = cmpi uge, %s, %b; %r = select %t, %s, %c",
    "%s = addi %a, %b; %t = cmpi ule, %s, %a; %r = select %t, %s, %c",
    // A second user of the same flags.
    "%t = cmpi slt, %a, %b; %x = select %t, %a, %c; %y = select %t, %c, %b; %r = subi %x, %y",
    "%t = cmpi ule, %a, %b; %x = select %t, %a, %c; %y = extui %t; %r = xori %x, %y",
    "%t = cmpi sgt, %a, #5; %x = select %t, %b, %a; %u = cmpi sgt, %x, #5; %r = select %u, %c, %x",
    "%x = subi %a, %b; %t = cmpi slt, %x, #0; %r = select %t, %c, %x",
    "%x = subi %a, %b; %t = cmpi sgt, %x, #0; %r = select %t, %c, %x",
    "%x = xori %a, %b; %t = cmpi ne, %x, #0; %y = extui %t; %r = addi %x, %y",
];

/// Each computes the condition `%t`.
const CONDITIONS: &[&str] = &[
    "%x = andi %a, %b; %t = cmpi eq, %x, #0",
    "%x = andi %a, #-128; %t = cmpi ne, %x, #0",
    "%x = andi %a, #64; %t = cmpi eq, %x, #0",
    "%x = andi %a, #64; %t = cmpi ne, %x, #0",
    "%x = shrui %a, %n; %y = andi %x, #1; %t = cmpi ne, %y, #0",
    "%x = shli #1, %n; %y = andi %x, %a; %t = cmpi eq, %y, #0",
    "%x = shrsi %a, %n; %t = trunci %x",
    "%x = addi %a, %b; %t = cmpi sge, %x, #0",
    "%x = addi %a, #-1; %t = cmpi ne, %x, #0",
    "%t = cmpi sle, %a, #0",
    "%u = cmpi ult, %b, %a; %m = select %u, %b, %a; %v = cmpi eq, %a, %m; %w = cmpi eq, %b, %m; %t = both %v, %w",
    "%u = cmpi sge, %a, %b; %m = select %u, %b, %a; %t = cmpi ne, %m, %b",
    "%t = cmpi ugt, %a, #0",
    "%x = load; %t = cmpi slt, %x, #-2",
    "%x = load; %t = cmpi ule, %x, %b",
    "%u = cmpi slt, %a, %b; %v = cmpi ne, %b, %c; %t = both %u, %v",
    "%u = cmpi ult, %a, %b; %v = cmpi eq, %b, %c; %w = either %u, %v; %z = cmpi sgt, %c, #1; %t = both %z, %w",
];

/// Writes a sequence out as MLIR. `load` and `store` use a cell that starts as `%a`.
fn spell(short: &str, ty: &str) -> String {
    let bits = i64::from(width(ty));
    let mut text = format!(
        "%cell = memref.alloca() : memref<{ty}>\nmemref.store %a, %cell[] : memref<{ty}>\n"
    );
    let count = if short.contains("%n") { "%n = andi %b, #W-1; " } else { "" };
    for (number, line) in format!("{count}{short}").split("; ").enumerate() {
        let mut line = line.to_owned();
        if let Some(start) = line.find('#') {
            let end = line[start..].find(',').map_or(line.len(), |length| start + length);
            let value = match line[start + 1..end].strip_prefix('W') {
                Some(less) => bits + less.parse().unwrap_or(0),
                None => line[start + 1..end].parse().expect("a number follows `#`"),
            };
            text += &format!(
                "%k{number} = arith.constant {} : {ty}\n",
                ropt::sign_extend(value, bits as u32)
            );
            line.replace_range(start..end, &format!("%k{number}"));
        }
        let (result, op) = line.split_once(" = ").unwrap_or(("", &line));
        text += &match op.split_once(' ').unwrap_or((op, "")) {
            ("load", _) => format!("{result} = memref.load %cell[] : memref<TY>\n"),
            ("store", value) => format!("memref.store {value}, %cell[] : memref<TY>\n"),
            ("both", operands) => format!("{result} = arith.andi {operands} : i1\n"),
            ("either", operands) => format!("{result} = arith.ori {operands} : i1\n"),
            ("extui", _) => format!("{result} = arith.{op} : i1 to TY\n"),
            ("trunci", _) => format!("{result} = arith.{op} : TY to i1\n"),
            _ => format!("{result} = arith.{op} : TY\n"),
        };
    }
    text.replace("TY", ty)
}

pub fn add_all(cases: &mut Cases) {
    for ty in ["i8", "i32", "i64"] {
        let mut add = |result, body: String| cases.add(&[ty; 3], result, body);
        VALUES.iter().for_each(|short| add(ty, spell(short, ty)));
        for short in CONDITIONS {
            add("i1", spell(short, ty).replace("%t =", "%r ="));
            add("i32", branch(&spell(short, ty)));
            add(ty, spell(&format!("{short}; %r = select %t, %b, %c"), ty));
        }
        for op in ["addi", "subi", "andi", "ori", "xori"] {
            for operands in ["%x, %b", "%b, %x", "%x, #-3"] {
                add(
                    ty,
                    spell(&format!("%x = load; %y = {op} {operands}; store %y; %r = load"), ty),
                );
            }
        }
    }
    for (ty, extend) in
        ["i8", "i16", "i32"].into_iter().flat_map(|ty| [(ty, "extsi"), (ty, "extui")])
    {
        let producers = [
            "%x = load; %y = addi %x, %b; store %y",
            "%t = cmpi slt, %a, %b; %x = select %t, #-7, %k",
            "%x = shrui %a, #1",
            "%x = shrsi %a, #2",
            "%x = andi %a, #-2",
            "%y = load; %x = ori %y, #-128",
            "%x = subi %a, %b",
        ];
        for short in producers {
            let body = spell(short, ty);
            let body = format!(
                "%k = arith.constant 100 : {ty}\n{body}%r = arith.{extend} %x : {ty} to i64"
            );
            cases.add(&[ty; 2], "i64", body);
        }
    }
}
