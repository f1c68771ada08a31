//! The syntax of all machine ops: the inputs in order, then any allocated results.
//!
//! `%2 = x64.add_load q, %0, [%1 + 8] : (i64, !mem.ptr) -> i64` becomes `x64.add_load q, rax, [rdi + 8] -> rax`.

use ropt_ir::prelude::*;

use super::attrs::{REGISTERS_SLOT, abi_slots, pack};
use super::{
    Address, Base, Extension, Field, FieldKind, Instruction, MachineOp, Properties, Register,
};
use crate::mem::Alias;

const OPERANDS: OperandSlot = OperandSlot(0);

fn inputs(instruction: &Instruction) -> &'static [Field] {
    let outputs = usize::from(instruction.results + instruction.temporaries);
    &instruction.fields[..instruction.fields.len() - outputs]
}

pub(super) fn print(printer: &mut Printer, ir: &Ir, op: Op) {
    let Some(it) = MachineOp::of(ir, op) else { return };
    let (is_allocated, registers) = (it.is_allocated(ir), it.registers(ir));
    let outputs = usize::from(it.results + it.temporaries);
    let name = |printer: &mut Printer, register| {
        printer.text((it.register_name)(register, 0).unwrap_or("?"))
    };
    let input = |printer: &mut Printer, number: usize| match is_allocated {
        true => name(printer, registers[number]),
        false => printer.value(ir.operand(op, number - outputs)),
    };
    printer.text(if inputs(&it).is_empty() { "" } else { " " });
    printer.separated(inputs(&it), |printer, field| match field.kind {
        FieldKind::Register(ref register) => input(printer, register.number.into()),
        FieldKind::Label(number) => printer.successor(ir.successors(op)[usize::from(number)]),
        FieldKind::Table(_) => {
            if let Some(table) = it.table(ir) {
                printer.symbol_name(table.name);
                printer.list(" [", "]", table.blocks.iter().copied(), Printer::successor);
                printer.list(" by [", "]", table.entries.iter().copied(), Printer::integer);
            }
        }
        FieldKind::Address(slot) => {
            let attrs = &ir.attr_slots(op)[usize::from(slot.0)..];
            if let Some(address) = Address::from_attrs(ir.cx(), attrs, it.register_fields()..) {
                print_address(printer, address, input);
            }
            if let Some(facts) = it.alias_slot().and_then(|slot| ir.attr(op, slot)) {
                printer.text(" alias ");
                Alias::print(printer, facts);
            }
        }
        FieldKind::Immediate(slot) | FieldKind::Symbol(slot) | FieldKind::Keyword { slot, .. } => {
            let print = ir.def(op).attrs[usize::from(slot.0)].codec.print;
            ir.attr(op, slot).into_iter().for_each(|value| print(printer, value));
        }
    });
    let [uses, defs] = it.abi_registers(ir);
    let more = &ir.operands(op)
        [if is_allocated { 0 } else { usize::from(it.operands) + it.address_registers(ir) }..];
    if uses.len() > 0 {
        printer.list(" uses(", ")", uses.enumerate(), |printer, (index, register)| {
            name(printer, register);
            more.get(index)
                .into_iter()
                .for_each(|&value| printer.list(" = ", "", [value], Printer::value));
        });
    } else if !more.is_empty() {
        printer.list("(", ")", more.iter().copied(), Printer::value);
    }
    if defs.len() > 0 {
        printer.list(" defs(", ")", defs, name);
    }
    if is_allocated && outputs > 0 {
        printer.list(" -> ", "", registers[..outputs].iter().copied(), name);
    }
    let written: Vec<AttrSlot> = (0..ir.def(op).attrs.len() as u8).map(AttrSlot).collect();
    printer.attr_dict(ir, op, &written);
    if !is_allocated {
        printer.text(" : ");
        printer.function_type(&ir.types(ir.operands(op)), &ir.types(ir.results(op)));
    }
}

pub(super) fn print_base<R>(
    printer: &mut Printer,
    base: Base<R>,
    register: impl Fn(&mut Printer, R),
) {
    match base {
        Base::Register(own) => register(printer, own),
        Base::Symbol(name) => printer.symbol_name(name),
        Base::Slot(number) => printer.list("slot ", "", [number], Printer::integer),
        Base::Incoming => printer.text("incoming"),
        Base::Outgoing => printer.text("outgoing"),
        Base::Dynamic => printer.text("dynamic"),
    }
}

fn print_address(
    printer: &mut Printer,
    address: Address<usize>,
    register: impl Fn(&mut Printer, usize),
) {
    printer.text("[");
    print_base(printer, address.base, &register);
    if let Some((index, scale)) = address.index {
        printer.text(match address.extension {
            None => " + ",
            Some(Extension::Signed) => " + signed ",
            Some(Extension::Unsigned) => " + unsigned ",
        });
        register(printer, index);
        printer.text(" * ");
        printer.integer(scale);
    }
    for (lead, number) in [(" + ", address.offset), (", space ", address.space)] {
        if number != 0 {
            printer.text(lead);
            printer.integer(number);
        }
    }
    printer.text("]");
}

/// Reads any base but a register, if one is next.
pub(super) fn parse_fixed_base<R>(parser: &mut Parser) -> Result<Option<Base<R>>> {
    Ok(Some(match parser.kind() {
        TokenKind::Symbol => Base::Symbol(parser.symbol_name()?),
        _ if parser.eat("incoming") => Base::Incoming,
        _ if parser.eat("outgoing") => Base::Outgoing,
        _ if parser.eat("dynamic") => Base::Dynamic,
        _ if parser.eat("slot") => match i32::try_from(parser.integer()?) {
            Ok(number @ 0..) => Base::Slot(number as u32),
            _ => return Err(parser.error("there is no slot of that number")),
        },
        _ => return Ok(None),
    }))
}

/// A register field as it was written.
#[derive(Clone, Copy)]
enum Written {
    Value(ropt_ir::parse::ValueName),
    Register(Register),
}

fn parse_register(parser: &mut Parser, instruction: &Instruction) -> Result<Register> {
    let is_next =
        |&register: &Register| (instruction.register_name)(register, 0) == Some(parser.text());
    let register =
        (0..192).map(Register).find(is_next).ok_or_else(|| parser.expected("a register"))?;
    parser.advance();
    Ok(register)
}

fn parse_written(parser: &mut Parser, instruction: &Instruction) -> Result<Written> {
    match parser.kind() {
        TokenKind::Value => parser.operand_name().map(Written::Value),
        _ => parse_register(parser, instruction).map(Written::Register),
    }
}

fn parse_address(parser: &mut Parser, instruction: &Instruction) -> Result<Address<Written>> {
    parser.expect("[")?;
    let base = parse_fixed_base(parser)?
        .map_or_else(|| parse_written(parser, instruction).map(Base::Register), Ok)?;
    let mut address = Address::new(base, 0);
    let mut has_more = parser.eat("+");
    if has_more && !parser.at_integer() {
        let extensions = [("signed", Extension::Signed), ("unsigned", Extension::Unsigned)];
        address.extension = extensions.into_iter().find(|it| parser.eat(it.0)).map(|it| it.1);
        let index = parse_written(parser, instruction)?;
        parser.expect("*")?;
        let scale = u32::try_from(parser.integer()?)
            .map_err(|_| parser.error("the scale is out of range"))?;
        address.index = Some((index, scale.into()));
        has_more = parser.eat("+");
    }
    if has_more {
        address.offset = parser.integer()?;
    }
    if parser.eat(",") {
        parser.expect("space")?;
        address.space = parser.integer()?;
    }
    parser.expect("]").map(|()| address)
}

/// Reads the inputs, and gives the registers among them in the order in which they are stored.
fn parse_inputs(
    parser: &mut Parser,
    op: &mut ParsedOp,
    instruction: &Instruction,
) -> Result<Vec<Written>> {
    let (mut written, mut in_address) = (Vec::new(), Vec::new());
    for (index, field) in inputs(instruction).iter().enumerate() {
        if index > 0 {
            parser.expect(",")?;
        }
        match field.kind {
            FieldKind::Register(_) => written.push(parse_written(parser, instruction)?),
            FieldKind::Label(_) => op.successors.push(parser.successor()?),
            FieldKind::Table(slot) => {
                op.set_attr(slot, Attr::symbol(parser.symbol_name()?));
                parser
                    .list("[", "]", |parser| parser.successor().map(|it| op.successors.push(it)))?;
                op.set_attr(AttrSlot(slot.0 + 1), super::dispatch::parse_entries(parser)?);
            }
            FieldKind::Address(slot) => {
                let address = parse_address(parser, instruction)?;
                in_address.extend(address.registers());
                if let Some(slot) = instruction.alias_slot().filter(|_| parser.eat("alias")) {
                    op.set_attr(slot, Alias::parse(parser)?);
                }
                for (slot, value) in (slot.0..).zip(address.to_attrs(parser.cx())) {
                    value.into_iter().for_each(|value| op.set_attr(AttrSlot(slot), value));
                }
            }
            FieldKind::Immediate(slot)
            | FieldKind::Symbol(slot)
            | FieldKind::Keyword { slot, .. } => {
                op.set_attr(slot, (op.def.attrs[usize::from(slot.0)].codec.parse)(parser)?);
            }
        }
    }
    written.append(&mut in_address);
    Ok(written)
}

pub(super) fn parse(parser: &mut Parser, op: &mut ParsedOp) -> Result {
    let instruction =
        op.def.interface::<Instruction>().ok_or_else(|| op.error("is no instruction"))?;
    let mut inputs = Vec::new();
    for written in parse_inputs(parser, op, instruction)? {
        match written {
            Written::Value(name) => op.add_operand(OPERANDS, name),
            Written::Register(register) => inputs.push(register),
        }
    }
    if parser.at("(") {
        parser.list("(", ")", |parser| parser.operand(op, OPERANDS))?;
    }
    for (which, keyword) in ["uses", "defs"].into_iter().enumerate() {
        if instruction.has(Properties::ABI) && parser.eat(keyword) {
            let mut list = Vec::new();
            parser.list("(", ")", |parser| {
                list.push(parse_register(parser, instruction)?.0.into());
                if parser.eat("=") { parser.operand(op, OPERANDS) } else { Ok(()) }
            })?;
            op.set_attr(abi_slots(op.def)[which], Attr::dense_array(parser.cx(), Type::I32, &list));
        }
    }
    let mut registers = Vec::new();
    if parser.eat("->") {
        parser
            .separated(|parser| parse_register(parser, instruction).map(|it| registers.push(it)))?;
    }
    let has_all_outputs =
        registers.len() == usize::from(instruction.results + instruction.temporaries);
    registers.append(&mut inputs);
    if let Some(packed) = pack(parser.cx(), &registers) {
        if !has_all_outputs {
            return Err(op.error("needs a register for each of its results, after `->`"));
        }
        op.set_attr(REGISTERS_SLOT, packed);
    }
    parser.attr_dict(op)?;
    if parser.eat(":") {
        let signature = parser.function_type()?;
        signature.inputs.iter().for_each(|&ty| op.add_operand_type(OPERANDS, ty));
        signature.results.iter().for_each(|&ty| op.add_result_type(ResultSlot(0), ty));
    }
    Ok(())
}
