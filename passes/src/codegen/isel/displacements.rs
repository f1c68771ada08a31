//! Turning the steps of a narrow index into displacements.
//!
//! `extsi(addi nsw(i, 1))` is `extsi(i) + 1`, since the flag promises that the sum does not wrap. In
//! general that is no gain, so it is done only on the way to an address. There `base + extsi(i) * size` is
//! made once, and each access adds a constant that its instruction absorbs. Selection erases what is left.

use hashbrown::HashMap;
use ropt_dialects::arith::{self, AddI, ExtSI, ExtUI, MulI, Overflow, ShLI, SubI, TruncI};
use ropt_dialects::mem::Offset;
use ropt_ir::analysis::{Cfg, Dominators};
use ropt_ir::prelude::*;
use ropt_ir::{SideTable, zero_extend};

/// How many ops are looked through from one extension. Further on, a run takes another extension.
const REACH: usize = 64;

/// An integer as `factor * extension(narrow) + constant`, wrapping like a pointer.
#[derive(Clone, Copy)]
struct Linear {
    narrow: Value,
    signed: bool,
    factor: i64,
    constant: i64,
}

impl Linear {
    /// The same integer in terms of an operand of the op that makes `narrow`, if its flags allow that.
    fn look_through(self, ir: &Ir) -> Option<Self> {
        let op = ir.producer(self.narrow)?;
        let (def, width) = (ir.def(op), ir.ty(self.narrow).int_width()?);
        if def == ExtUI::DEF || (def == ExtSI::DEF && self.signed) {
            return Some(Self { narrow: ir.operand(op, 0), signed: def == ExtSI::DEF, ..self });
        }
        let promise = if self.signed { Overflow::NSW } else { Overflow::NUW };
        flags(ir, op).contains(promise).then_some(())?;
        let read = |value| {
            ir.constant_int(value)
                .map(|it| if self.signed { it } else { zero_extend(it, width) as i64 })
        };
        let (narrow, number, is_first) = match *ir.operands(op) {
            [whole] => return Some(Self { narrow: whole, ..self }),
            [a, b] if let Some(number) = read(b) => (a, number, true),
            [a, b] => (b, read(a)?, false),
            _ => return None,
        };
        let (factor, added) = match is_first {
            _ if def == AddI::DEF => (1, number),
            _ if def == MulI::DEF => (number, 0),
            true if def == SubI::DEF => (1, number.wrapping_neg()),
            false if def == SubI::DEF => (-1, number),
            true if (0..width.into()).contains(&number) => (1 << number, 0),
            _ => return None,
        };
        let constant = self.constant.wrapping_add(self.factor.wrapping_mul(added));
        Some(Self { narrow, factor: self.factor.wrapping_mul(factor), constant, ..self })
    }

    /// The simplest form of what an extension gives; `None` if that is the extension itself. A product is
    /// widened only to reach a constant, or if an address can scale by it.
    fn of_extension(ir: &Ir, op: Op) -> Option<Self> {
        let own =
            Self { narrow: ir.operand(op, 0), signed: ir.is::<ExtSI>(op), factor: 1, constant: 0 };
        let forms = std::iter::successors(own.look_through(ir), |form| form.look_through(ir));
        forms.take(REACH).fold(None, |best: Option<Self>, form| {
            let so_far = best.unwrap_or(own);
            let is_free =
                form.factor == so_far.factor || (form.factor > 0 && form.factor.count_ones() == 1);
            if is_free || form.constant != so_far.constant { Some(form) } else { best }
        })
    }
}

fn flags(ir: &Ir, op: Op) -> Overflow {
    let wraps = [AddI::DEF, SubI::DEF, MulI::DEF, ShLI::DEF, TruncI::DEF].contains(&ir.def(op));
    let flags = wraps.then(|| Overflow::get(ir.cx(), ir.attr(op, AttrSlot(0))?));
    flags.flatten().unwrap_or(Overflow::NONE)
}

fn is_extension(ir: &Ir, op: Op, word: Type) -> bool {
    (ir.is::<ExtSI>(op) || ir.is::<ExtUI>(op)) && ir.ty(ir.result(op)) == word
}

/// Whether a value is only on its way to addresses, as far as a few ops tell.
fn feeds_addresses(ir: &Ir, value: Value, depth: u32) -> bool {
    ir.users(value).take(8).all(|user| {
        let scales = [AddI::DEF, MulI::DEF, ShLI::DEF].contains(&ir.def(user));
        ir.is::<Offset>(user)
            || (scales && depth > 0 && feeds_addresses(ir, ir.result(user), depth - 1))
    })
}

/// The second operand of an op. Equal constants need not be one value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Second {
    None,
    Number(i64),
    Value(Value),
}

type Key = (&'static OpDef, Value, Second);

struct Splitter {
    word: Type,
    dominators: Dominators,
    /// The number of the current block.
    block: u32,
    /// The latest value that each op gave, and the number of its block.
    made: HashMap<Key, (Value, u32)>,
    /// The values that are another one plus a constant.
    split: SideTable<Value, (Value, i64)>,
}

pub(super) fn run(ir: &mut Ir, word: Type, body: Region, cfg: &Cfg) {
    let extends_flagged = |op| {
        is_extension(ir, op, word)
            && ir.producer(ir.operand(op, 0)).is_some_and(|it| flags(ir, it) != Overflow::NONE)
    };
    if !ir.blocks(body).flat_map(|block| ir.ops(block)).any(extends_flagged) {
        return;
    }
    let (made, split) = Default::default();
    let mut splitter = Splitter { word, dominators: Dominators::new(cfg), block: 0, made, split };
    for block in splitter.dominators.preorder().to_vec() {
        splitter.block = block;
        for op in ir.ops(cfg.blocks()[block as usize]).collect::<Vec<_>>() {
            ir.build_before(op);
            splitter.visit(ir, op);
        }
    }
}

impl Splitter {
    /// The result of an op, from an earlier one if that is at hand.
    fn share(&mut self, key: Key, make: impl FnOnce() -> Value) -> Value {
        match self.made.get(&key) {
            Some(&(value, block)) if self.dominators.dominates(block, self.block) => value,
            _ => self.made.entry(key).insert((make(), self.block)).get().0,
        }
    }

    fn build(&mut self, ir: &mut Ir, key @ (def, first, second): Key) -> Value {
        let word = self.word;
        self.share(key, || {
            let mut new = NewOp::new(def);
            new.operands.push(first);
            new.operands.extend(match second {
                Second::None => None,
                Second::Number(number) => Some(arith::integer(ir, word, number)),
                Second::Value(value) => Some(value),
            });
            new.result_types.push(if def == Offset::DEF { ir.ty(first) } else { word });
            new.fill_defaults(ir.cx());
            let op = ir.create(&new);
            ir.result(op)
        })
    }

    fn visit(&mut self, ir: &mut Ir, op: Op) {
        let def = ir.def(op);
        let is_step =
            [AddI::DEF, MulI::DEF, ShLI::DEF].contains(&def) && ir.ty(ir.result(op)) == self.word;
        let (first, second) = match *ir.operands(op) {
            [narrow] if is_extension(ir, op, self.word) => (narrow, Second::None),
            [a, b] if is_step || def == Offset::DEF => {
                match (ir.constant_int(a), ir.constant_int(b)) {
                    (_, Some(number)) => (a, Second::Number(number)),
                    (Some(number), _) if def.has(Traits::COMMUTATIVE) => {
                        (b, Second::Number(number))
                    }
                    _ => (a, Second::Value(b)),
                }
            }
            _ => return,
        };
        let result = ir.result(op);
        let split = match second {
            Second::None => self.split_extension(ir, op),
            _ => self.split_step(ir, (def, first, second)),
        };
        let Some((variable, constant)) = split else {
            let earlier = self.share((def, first, second), || result);
            if earlier != result {
                ir.replace_all_uses(result, earlier);
            }
            return;
        };
        self.split.insert(result, (variable, constant));
        if def == Offset::DEF {
            let constant = arith::integer(ir, self.word, constant);
            ir.set_operands(op, &[variable, constant]);
        }
    }

    fn split_extension(&mut self, ir: &mut Ir, op: Op) -> Option<(Value, i64)> {
        let form =
            Linear::of_extension(ir, op).filter(|_| feeds_addresses(ir, ir.result(op), 3))?;
        let mut variable = form.narrow;
        if ir.ty(variable) != self.word {
            let extend = if form.signed { ExtSI::DEF } else { ExtUI::DEF };
            variable = self.build(ir, (extend, variable, Second::None));
        }
        if form.factor != 1 {
            variable = self.build(ir, (MulI::DEF, variable, Second::Number(form.factor)));
        }
        Some((variable, form.constant))
    }

    /// Moves the constants of an op's operands past it.
    fn split_step(&mut self, ir: &mut Ir, (def, first, second): Key) -> Option<(Value, i64)> {
        let (is_sum, of_first) =
            (def == AddI::DEF || def == Offset::DEF, self.split.get(first).copied());
        match second {
            Second::Number(number) if is_sum => {
                of_first.map(|(it, constant)| (it, constant.wrapping_add(number)))
            }
            Second::Number(number) => {
                let (variable, constant) = of_first?;
                let factor = if def == MulI::DEF {
                    number
                } else {
                    1_i64.checked_shl(number.try_into().ok()?)?
                };
                Some((self.build(ir, (def, variable, second)), constant.wrapping_mul(factor)))
            }
            Second::Value(second) if is_sum => {
                let of_second = self.split.get(second).copied();
                of_first.or(of_second)?;
                let [(a, m), (b, n)] =
                    [of_first.unwrap_or((first, 0)), of_second.unwrap_or((second, 0))];
                Some((self.build(ir, (def, a, Second::Value(b))), m.wrapping_add(n)))
            }
            _ => None,
        }
    }
}
