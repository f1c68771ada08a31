//! Inputs that are extreme in one way each, at any size.

/// A name, the usual size, and what writes the shape at a size.
pub type Shape = (&'static str, usize, fn(usize) -> String);

pub const ALL: [Shape; 14] = [
    ("dependent ops", 80_000, dependent_ops),
    ("call chain", 10_000, call_chain),
    ("blocks", 30_000, blocks),
    ("loops in a row", 15_000, loops),
    ("uses of one value", 80_000, uses),
    ("live values", 20_000, live_values),
    ("block arguments", 15_000, block_arguments),
    ("constants", 25_000, constants),
    ("switch cases", 20_000, switch),
    ("allocas", 10_000, allocas),
    ("nested regions", 200, nested),
    ("vector lanes", 2_560, lanes),
    ("global elements", 10_000_000, global),
    ("ops in a module", 5_000_000, module),
];

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn list(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(", ")
}

/// A function of a number and a memref, whose body ends with `%v{last}`.
fn function(name: &str, body: &str, last: usize) -> String {
    format!(
        "func.func @{name}(%v0: i64, %m: memref<?xi64>) -> i64 {{\n%c0 = arith.constant 0 : index\n\
         %c1 = arith.constant 1 : index\n{body}return %v{last} : i64\n}}\n"
    )
}

/// Makes `%v{at + 1}` from `%v{at}` and another value.
fn step(at: usize, other: &str) -> String {
    let op = ["addi", "muli", "xori"][at % 3];
    format!("%v{} = arith.{op} %v{at}, {other} : i64\n", at + 1)
}

fn chain(count: usize) -> String {
    each(count, |at| step(at, &format!("%v{}", at.saturating_sub(4))))
}

/// Loads `%x{at}` for each position.
fn loads(count: usize) -> String {
    each(count, |at| {
        format!(
            "%i{at} = arith.constant {at} : index\n%x{at} = memref.load %m[%i{at}] : memref<?xi64>\n"
        )
    })
}

fn dependent_ops(count: usize) -> String {
    function("f", &chain(count), count)
}

fn call_chain(count: usize) -> String {
    let call = |at: usize| {
        format!(
            "{}%v2 = call @f{}(%v1, %m) : (i64, memref<?xi64>) -> i64\n{}",
            step(0, "%v0"),
            at + 1,
            step(2, "%v1")
        )
    };
    each(count, |at| function(&format!("f{at}"), &call(at), 3))
        + &function(&format!("f{count}"), "", 0)
}

fn blocks(count: usize) -> String {
    let diamond = |at: usize| {
        format!(
            "%x{at} = memref.load %m[%c0] : memref<?xi64>\n%t{at} = arith.cmpi slt, %v{at}, %x{at} : i64\n\
             cf.cond_br %t{at}, ^then{at}, ^join{at}(%v{at} : i64)\n^then{at}:\n\
             memref.store %v{at}, %m[%c0] : memref<?xi64>\ncf.br ^join{at}(%x{at} : i64)\n^join{at}(%v{}: i64):\n",
            at + 1
        )
    };
    function("f", &each(count / 2, diamond), count / 2)
}

fn loops(count: usize) -> String {
    let one = |at: usize| {
        format!(
            "%v{} = scf.for %i = %c0 to %n step %c1 iter_args(%sum = %v{at}) -> i64 {{\n\
             %x = memref.load %m[%i] : memref<?xi64>\n%next = arith.addi %sum, %x : i64\nscf.yield %next : i64\n}}\n",
            at + 1
        )
    };
    function("f", &format!("%n = memref.dim %m, %c0 : memref<?xi64>\n{}", each(count, one)), count)
}

fn uses(count: usize) -> String {
    function("f", &each(count, |at| step(at, "%v0")), count)
}

fn live_values(count: usize) -> String {
    let sums = each(count, |at| step(at, &format!("%x{}", count - 1 - at)));
    function(
        "f",
        &format!("{}memref.store %v0, %m[%c0] : memref<?xi64>\n{sums}", loads(count)),
        count,
    )
}

fn block_arguments(count: usize) -> String {
    let types = list(count, |_| "i64".into());
    let passed = |name: &str, turn: usize| {
        format!("{} : {types}", list(count, |at| format!("%{name}{}", (at + turn) % count)))
    };
    let body = format!(
        "{}cf.br ^again({})\n^again({}):\n%t = arith.cmpi slt, %a0, %v0 : i64\ncf.cond_br %t, ^again({}), ^done\n^done:\n{}",
        loads(count),
        passed("x", 0),
        list(count, |at| format!("%a{at}: i64")),
        passed("a", 1),
        each(count, |at| step(at, &format!("%a{at}"))),
    );
    function("f", &body, count)
}

fn constants(count: usize) -> String {
    let all = each(count, |at| {
        format!("%k{at} = arith.constant {} : i64\n", (at as i64 + 3) * 0x1_2345_6789)
    });
    function("f", &(all + &each(count, |at| step(at, &format!("%k{at}")))), count)
}

fn switch(count: usize) -> String {
    let cases = list(count, |at| format!("{}: ^case{at}", at + at / 100 * 1000));
    let case = |at: usize| {
        format!(
            "^case{at}:\n%k{at} = arith.constant {at} : i64\n%r{at} = arith.muli %v0, %k{at} : i64\ncf.br ^done(%r{at} : i64)\n"
        )
    };
    function(
        "f",
        &format!(
            "cf.switch %v0 : i64, [default: ^done(%v0 : i64), {cases}]\n{}^done(%v1: i64):\n",
            each(count, case)
        ),
        1,
    )
}

fn allocas(count: usize) -> String {
    let all = each(count, |at| {
        format!(
            "%s{at} = memref.alloca() : memref<4xi64>\nmemref.store %v0, %s{at}[%c1] : memref<4xi64>\n"
        )
    });
    let read = |at: usize| {
        format!(
            "%x{at} = memref.load %s{at}[%at] : memref<4xi64>\n{}",
            step(at, &format!("%x{at}"))
        )
    };
    function(
        "f",
        &format!("%at = arith.index_cast %v0 : i64 to index\n{all}{}", each(count, read)),
        count,
    )
}

fn nested(depth: usize) -> String {
    let open = each(depth, |at| {
        format!(
            "scf.for %i{at} = %c0 to %n step %c1 {{\nmemref.store %v0, %m[%i{at}] : memref<?xi64>\n"
        )
    });
    function(
        "f",
        &format!("%n = memref.dim %m, %c0 : memref<?xi64>\n{open}{}", "}\n".repeat(depth)),
        0,
    )
}

fn lanes(count: usize) -> String {
    let (ty, order) =
        (format!("vector<{count}xi64>"), list(count, |at| (at * 7 % count).to_string()));
    let body = format!(
        "%x = vector.load %m[%c0] : memref<?xi64>, {ty}\n%y = vector.shuffle %x, %x [{order}] : {ty}, {ty}\n\
         %z = arith.muli %x, %y : {ty}\nvector.store %z, %m[%c1] : memref<?xi64>, {ty}\n\
         %v1 = vector.reduction <add>, %z : {ty} into i64\n"
    );
    function("f", &body, 1)
}

pub fn global(count: usize) -> String {
    format!(
        "memref.global @table : memref<{count}xi32> = dense<[{}]>\n",
        list(count, |at| (at * 7919 % 100_003).to_string())
    )
}

fn module(ops: usize) -> String {
    let body = chain(496);
    each(ops / 500, |at| function(&format!("f{at}"), &body, 496))
}
