//! The external functions that an interpreted program can call: libm, a little of libc, and the
//! printing functions of MLIR's runner.

mod memrefs;
mod printf;

pub use printf::format_float;
use ropt_ir::FunctionType;
use ropt_ir::interpret::{Code, Datum, Fault, FaultKind, LaneOp, Machine, Reg, Regs, Run, Storage};
use ropt_ir::prelude::*;

use crate::{arith, math};

type Function = Box<dyn Fn(&mut Machine, &[Datum]) -> Run<Datum>>;

/// What a function without a result gives.
const VOID: Datum = Datum::Bits(0);

/// Adds a step that calls an external function.
pub(crate) fn call(
    code: &mut Code,
    cx: &Context,
    name: Ident,
    signature: &FunctionType,
    arguments: Regs,
    results: &[Reg],
) -> Run {
    let name = name.text(cx);
    let function =
        libm(&name, signature).or_else(|| memrefs::printer(cx, &name, &signature.inputs));
    let function =
        function.or_else(|| runner(&name, signature)).or_else(|| libc(cx, &name, signature));
    let unknown =
        || format!("needs the external function `{name}`, which is not known with this signature");
    let function =
        function.filter(|_| results.len() < 2).ok_or_else(|| Fault::unsupported(unknown()))?;
    let result = results.first().copied().unwrap_or_else(|| code.temporary());
    code.assign(result, move |machine| {
        let values: Vec<Datum> = arguments.iter().map(|&it| machine[it].clone()).collect();
        function(machine, &values)
    });
    Ok(())
}

/// A function of libm is the op that means the same.
fn libm(name: &str, signature: &FunctionType) -> Option<Function> {
    let (name, ty) = match *signature.results {
        [Type::F32] => (name.strip_suffix('f')?, Type::F32),
        [Type::F64] => (name, Type::F64),
        _ => return None,
    };
    let def = match name {
        "fabs" => math::AbsF::DEF,
        "fmax" => arith::MaxNumF::DEF,
        "fmin" => arith::MinNumF::DEF,
        "fmod" => arith::RemF::DEF,
        "pow" => math::PowF::DEF,
        "rint" | "nearbyint" => math::RoundEven::DEF,
        _ => math::OPS.iter().find(|def| def.name.strip_prefix("math.") == Some(name))?,
    };
    let fits =
        signature.inputs.len() == def.operands.len() && signature.inputs.iter().all(|&it| it == ty);
    let lane_op = LaneOp::new(def, &signature.inputs, ty, &[]);
    fits.then(|| -> Function {
        Box::new(move |machine, values| lane_op.apply(machine, &values.iter().collect::<Vec<_>>()))
    })
}

/// The runner's functions that print one thing.
fn runner(name: &str, signature: &FunctionType) -> Option<Function> {
    let format = match (name, &*signature.inputs) {
        ("printI32", [Type::I32]) => "%d",
        ("printI64", [Type::I64]) => "%ld",
        ("printU64", [Type::I64]) | ("printInd", [Type::INDEX | Type::I64]) => "%lu",
        ("printF32", [Type::F32]) | ("printF64", [Type::F64]) => "%g",
        ("printOpen", []) => "( ",
        ("printClose", []) => " )",
        ("printComma", []) => ", ",
        ("printNewline", []) => "\n",
        _ => return None,
    };
    let types = signature.inputs.clone();
    Some(Box::new(move |machine, values| printf::print(machine, format.as_bytes(), values, &types)))
}

fn libc(cx: &Context, name: &str, signature: &FunctionType) -> Option<Function> {
    let is_plain = |ty: &Type| ty.is_scalar() || super::space_of(cx, *ty).is_some();
    let types = signature.inputs.clone();
    if !types.iter().chain(&signature.results).all(is_plain) {
        return None;
    }
    let function: fn(&mut Machine, &[u64]) -> Run<u64> = match (name, types.len()) {
        ("printf", 1..) => {
            return Some(Box::new(move |machine, values| {
                let format = machine.memory.c_string(values[0].bits()?)?;
                printf::print(machine, &format, &values[1..], &types[1..])
            }));
        }
        ("malloc", 1) => |machine, it| machine.memory.allocate(Storage::Heap, it[0]),
        ("aligned_alloc", 2) => |machine, it| machine.memory.allocate(Storage::Heap, it[1]),
        ("calloc", 2) => |machine, it| {
            let size = it[0].saturating_mul(it[1]);
            let address = machine.memory.allocate(Storage::Heap, size)?;
            machine.memory.fill(address, size as usize, 0).map(|()| address)
        },
        ("free", 1) => {
            |machine, it| if it[0] == 0 { Ok(0) } else { machine.memory.free(it[0]).map(|()| 0) }
        }
        ("memcpy" | "memmove", 3) => {
            |machine, it| machine.memory.copy(it[0], it[1], it[2] as usize).map(|()| it[0])
        }
        ("memset", 3) => {
            |machine, it| machine.memory.fill(it[0], it[2] as usize, it[1] as u8).map(|()| it[0])
        }
        ("putchar", 1) => |machine, it| machine.print([it[0] as u8]).map(|()| it[0] & 0xff),
        ("puts", 1) => |machine, it| {
            let text = machine.memory.c_string(it[0])?;
            machine.print([&text[..], b"\n"].concat()).map(|()| 0)
        },
        ("fflush", 1) => |_, _| Ok(0),
        ("abort", 0) => |_, _| Err(Fault::new(FaultKind::Aborted, "aborts the program")),
        ("exit", 1) => |_, it| Err(Fault::new(FaultKind::Exited(it[0] as i32), "ends the program")),
        _ => return None,
    };
    Some(Box::new(move |machine, values| {
        let words = values.iter().map(Datum::bits).collect::<Result<Vec<_>, _>>()?;
        function(machine, &words).map(Datum::Bits)
    }))
}
