//! `llvm.emit_c_interface`: a function `_mlir_ciface_NAME` that takes pointers to memrefs, and
//! writes a memref or several results through a pointer that comes first.

use ropt_dialects::func::{Func, Return};
use ropt_dialects::{arith, mem};
use ropt_ir::prelude::*;

use super::signature::{self, Signature, Source};
use crate::conversion::abi::{self, Record};
use crate::conversion::library;

const ATTRIBUTE: &str = "llvm.emit_c_interface";

/// How C code is given a value.
enum Passing {
    /// As this many fields.
    Direct(usize),
    /// As a pointer to this.
    InMemory(Record),
}

pub(super) struct CInterface {
    c_name: Ident,
    c_signature: Signature,
    own_signature: Signature,
    arguments: Vec<Passing>,
    /// The results, if they go through memory.
    results: Option<Record>,
}

impl CInterface {
    /// The interface that an unconverted function asks for.
    pub fn of(ir: &Ir, env: &mut Env, source @ (module, function): Source) -> Result<Option<Self>> {
        let (cx, op, types) = (ir.cx(), function.op(), function.signature(module));
        if module.extra_dictionary(op).and_then(|it| it.entry(cx, ATTRIBUTE)).is_none() {
            return Ok(None);
        }
        let own_signature = Signature::of(ir, env, source)?;
        let is_struct = types.results.len() > 1 || types.results.iter().any(|ty| ty.is_memref(cx));
        let results = is_struct.then(|| Record::of(ir, env, &types.results)).transpose()?;

        let (own, pointer) =
            (own_signature.types(cx), (mem::pointer(cx, 0), Attr::dictionary(cx, [])));
        let mut inputs = Vec::from_iter(is_struct.then_some(pointer));
        let (mut arguments, mut next) = (Vec::new(), 0);
        for &ty in &types.inputs {
            let fields = next..next + abi::field_types(ir, env, &[ty])?.len();
            next = fields.end;
            if ty.is_memref(cx) {
                arguments.push(Passing::InMemory(Record::of(ir, env, &[ty])?));
                inputs.push(pointer);
            } else {
                arguments.push(Passing::Direct(fields.len()));
                let attrs = |at| signature::dictionary_at(cx, own_signature.attrs[0], at);
                inputs.extend(fields.map(|at| (own.inputs[at], attrs(at))));
            }
        }
        let (inputs, input_attrs): (Types, _) = inputs.into_iter().unzip();
        let c_signature = Signature {
            ty: Type::function(cx, &inputs, if is_struct { &[] } else { &own.results }),
            attrs: [
                signature::list(cx, input_attrs),
                own_signature.attrs[1].filter(|_| !is_struct),
            ],
        };
        let c_name = cx.ident([b"_mlir_ciface_", function.sym_name(module).bytes(cx)].concat());
        Ok(Some(Self { c_name, c_signature, own_signature, arguments, results }))
    }

    /// Defines the function through which C calls a definition.
    pub fn export(self, ir: &mut Ir, env: &Env, function: Func) -> Result {
        let c_name = self.c_name.text(ir.cx());
        ensure!(
            ir,
            function,
            env.symbol(self.c_name).is_none(),
            "needs the name @{c_name}, which is taken"
        );
        ir.set_attr_named(function.op(), ATTRIBUTE, None);
        ir.set_cursor(ir.after(function.op()));
        let (_, given) = self.c_signature.define(ir, self.c_name);
        let mut rest = given.iter().copied().skip(self.results.iter().len());
        let mut fields = Values::new();
        for passing in &self.arguments {
            match passing {
                Passing::Direct(count) => fields.extend(rest.by_ref().take(*count)),
                Passing::InMemory(record) => {
                    fields.extend(rest.next().into_iter().flat_map(|at| record.load(ir, at)));
                }
            }
        }
        let mut results = self.own_signature.call(ir, function.sym_name(ir), &fields);
        if let Some(record) = &self.results {
            record.store(ir, given[0], &std::mem::take(&mut results));
        }
        Return::create(ir, &results);
        Ok(())
    }

    /// Turns a declaration into that of the C function.
    pub fn import(self, ir: &mut Ir, env: &Env, declaration: Func) -> Result {
        if let Some((module, other)) = env.symbol(self.c_name) {
            let ty = module.cast::<Func>(other).map(|it| it.function_type(module));
            let c_name = self.c_name.text(ir.cx());
            ensure!(
                ir,
                declaration,
                ty == Some(self.c_signature.ty),
                "needs the name @{c_name}, which is taken"
            );
            return ir.erase(declaration.op());
        }
        ir.set_attr_named(declaration.op(), ATTRIBUTE, None);
        declaration.set_sym_name(ir, self.c_name);
        self.c_signature.apply(ir, declaration);
        Ok(())
    }

    /// Asks for the function that stands in for a declaration, and gives its name. It is made only
    /// where it is used, so that an unused declaration needs no C function to link.
    pub fn request_adapter(self, env: &mut Env) -> Ident {
        let name = env.cx().ident([b"ropt.call.", self.c_name.bytes(env.cx())].concat());
        env.request(name, move |ir| {
            self.define_adapter(ir, name);
            Ok(())
        });
        name
    }

    fn define_adapter(&self, ir: &mut Ir, name: Ident) {
        let outside = ir.cursor();
        let (function, fields) = self.own_signature.define(ir, name);
        ir.set_attr(function.op(), Func::SYM_VISIBILITY, Some(library::private(ir.cx())));
        let mut passed: Values = self.results.iter().map(|record| slot_for(ir, record)).collect();
        let mut rest = fields.into_iter();
        for passing in &self.arguments {
            match passing {
                Passing::Direct(count) => passed.extend(rest.by_ref().take(*count)),
                Passing::InMemory(record) => {
                    let slot = slot_for(ir, record);
                    let own: Values = rest.by_ref().take(record.fields.len()).collect();
                    record.store(ir, slot, &own);
                    passed.push(slot);
                }
            }
        }
        let direct = self.c_signature.call(ir, self.c_name, &passed);
        let results = self.results.as_ref().map_or(direct, |record| record.load(ir, passed[0]));
        Return::create(ir, &results);
        ir.set_cursor(outside);
    }
}

fn slot_for(ir: &mut Ir, record: &Record) -> Value {
    let size = arith::integer(ir, Type::INDEX, record.size);
    mem::Alloca::build(ir, mem::pointer(ir.cx(), 0), size, record.alignment)
}
