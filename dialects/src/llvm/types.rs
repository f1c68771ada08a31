//! `!llvm.ptr`, `!llvm.struct` and `!llvm.void`.

use ropt_ir::prelude::*;

/// `!llvm.ptr`, or `!llvm.ptr<space>` outside address space 0.
pub static POINTER_TYPE: ParametricDef = ParametricDef {
    parse: Some(parse_pointer),
    ..ParametricDef::new("llvm.ptr", &[("space", &AttrCodec::of::<crate::mem::Space>())])
};

/// `!llvm.struct<(i32, ptr)>`. Its parameters are a name or a unit, whether it is packed, and the fields.
pub static STRUCT_TYPE: ParametricDef = ParametricDef {
    parse: Some(parse_struct),
    print: Some(print_struct),
    ..ParametricDef::new("llvm.struct", &[])
};

/// `!llvm.void`, the result of assembly that gives nothing.
pub static VOID_TYPE: ParametricDef = ParametricDef::new("llvm.void", &[]);

/// The address space of an `!llvm.ptr`; `None` for any other type.
pub fn space_of(cx: &Context, ty: Type) -> Option<i64> {
    ty.parameters(cx, &POINTER_TYPE)?.first().map_or(Some(0), |space| space.as_int(cx))
}

/// The fields of an `!llvm.struct`; `None` for any other type.
pub fn fields(cx: &Context, ty: Type) -> Option<impl Iterator<Item = Type>> {
    Some(ty.parameters(cx, &STRUCT_TYPE)?.iter().filter_map(|field| field.as_type()))
}

/// Whether a type is `!llvm.void`.
pub fn is_void(cx: &Context, ty: Type) -> bool {
    ty.parameters(cx, &VOID_TYPE).is_some()
}

fn is_value(cx: &Context, ty: Type) -> bool {
    let lane = ty.as_vector(cx).filter(|it| it.shape.len() == 1).map_or(ty, |it| it.element);
    lane.int_width().is_some()
        || lane.is_float()
        || space_of(cx, ty).is_some()
        || fields(cx, ty).is_some()
}

type_constraints! {
    pub POINTER = "an !llvm.ptr", |cx, ty| space_of(cx, ty).is_some();
    pub STRUCT = "an !llvm.struct", |cx, ty| fields(cx, ty).is_some();
    pub LLVM_TYPE = "a signless integer, a float, a 1-D vector of those, an !llvm.ptr or an !llvm.struct", is_value;
    pub LLVM_RESULT = "a signless integer, a float, a 1-D vector of those or a type of the llvm dialect",
        |cx, ty| is_value(cx, ty) || is_void(cx, ty);
}

fn parse_pointer(parser: &mut Parser) -> Result<Vec<Attr>> {
    if !parser.eat("<") {
        return Ok(Vec::new());
    }
    let (loc, space) = (parser.loc(), parser.integer()?);
    if u32::try_from(space).is_err() {
        return Err(Diagnostic::error(loc, format!("{space} is no address space")));
    }
    parser.expect(">")?;
    Ok((space != 0).then(|| Attr::int(parser.cx(), Type::I64, space)).into_iter().collect())
}

/// The types that go without `!llvm.` inside a struct, and their names there.
static NESTED: [(&str, &ParametricDef); 2] = [("ptr", &POINTER_TYPE), ("struct", &STRUCT_TYPE)];

fn parse_field(parser: &mut Parser) -> Result<Type> {
    let (cx, loc) = (parser.cx(), parser.loc());
    let ty = match NESTED.iter().find(|(name, _)| parser.eat(name)) {
        Some((_, def)) => def.ty(cx, &parser.nested(|parser| def.parse_parameters(parser))?),
        None => parser.ty()?,
    };
    match is_value(cx, ty) {
        true => Ok(ty),
        false => Err(Diagnostic::error(loc, format!("a field must be {}", LLVM_TYPE.description))),
    }
}

fn parse_struct(parser: &mut Parser) -> Result<Vec<Attr>> {
    parser.expect("<")?;
    let mut name = Attr::UNIT;
    if parser.kind() == TokenKind::String {
        name = Attr::string(parser.string()?);
        parser.expect(",")?;
    }
    let mut parameters = vec![name, Attr::bool(parser.eat("packed"))];
    parser.list("(", ")", |parser| {
        parse_field(parser).map(|ty| parameters.push(Attr::of_type(ty)))
    })?;
    parser.expect(">").map(|()| parameters)
}

fn print_field(printer: &mut Printer, ty: Type) {
    let cx = printer.cx();
    match NESTED.iter().find_map(|&(name, def)| Some((name, def, ty.parameters(cx, def)?))) {
        Some((name, def, parameters)) => {
            printer.text(name);
            def.print_parameters(printer, parameters);
        }
        None => printer.ty(ty),
    }
}

fn print_struct(printer: &mut Printer, parameters: &[Attr]) {
    let [name, is_packed, fields @ ..] = parameters else { return };
    printer.text("<");
    if let Some(name) = name.as_string() {
        printer.string(name.bytes(printer.cx()));
        printer.text(", ");
    }
    printer.text(if is_packed.as_bool() == Some(true) { "packed " } else { "" });
    printer.list("(", ")>", fields.iter().filter_map(|field| field.as_type()), print_field);
}
