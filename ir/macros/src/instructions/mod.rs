//! `instructions!`: from the rows of a table to machine ops.

mod builders;
mod row;
mod text;

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::parse::{ParseStream, Parser};
use syn::{Error, Ident, LitStr, Path, Result, Token};

use self::row::{Field, Kind, Role, Row, Width};
use self::text::Part;
use crate::ops::{doc_text, snake_case, view_type};

/// As many registers as fit one integer attribute.
const MAX_REGISTERS: usize = 8;

struct Table {
    /// The path of the `machine` module.
    machine: TokenStream,
    /// The path of the IR library.
    ir: TokenStream,
    dialect: String,
    register_names: Path,
    /// The word in the names of its rows' variants, if they have any.
    variant: Option<String>,
}

/// Which of a row's ops is made.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Plain,
    Variant,
}

pub(crate) fn expand(library: &TokenStream, input: TokenStream) -> Result<TokenStream> {
    let parse = |input: ParseStream| {
        input.parse::<Ident>()?;
        let dialect = input.parse::<LitStr>()?.value();
        input.parse::<Token![,]>()?;
        let register_names = input.parse()?;
        let mut variant = None;
        if input.parse::<Option<Token![,]>>()?.is_some() {
            input.parse::<Ident>()?;
            variant = Some(input.parse::<LitStr>()?.value());
        }
        input.parse::<Token![;]>()?;
        let rows = std::iter::from_fn(|| (!input.is_empty()).then(|| input.parse()))
            .collect::<Result<_>>()?;
        Ok((dialect, register_names, variant, rows))
    };
    let (dialect, register_names, variant, rows): (_, _, _, Vec<Row>) = parse.parse2(input)?;
    let table = Table {
        machine: quote!(#library::machine),
        ir: quote!(#library::__ir),
        dialect,
        register_names,
        variant,
    };
    let items = rows.iter().map(|row| table.op(row)).collect::<Result<Vec<_>>>()?;
    let (ir, names) = (&table.ir, rows.iter().map(|row| &row.name));
    let variants = rows.iter().filter(|row| table.has_variant(row)).map(Row::variant_static);
    Ok(quote! {
        #(#items)*

        /// The instructions that are declared here.
        pub static OPS: &[&#ir::def::OpDef] = &[#(<#names as #ir::def::OpView>::DEF,)* #(&#variants),*];
    })
}

impl Row {
    fn position(&self, name: &str, span: Span) -> Result<u8> {
        let found = self.fields.iter().position(|field| field.name == name);
        found
            .map(|at| at as u8)
            .ok_or_else(|| Error::new(span, format!("the row has no field `{name}`")))
    }

    /// The register fields, in the order in which their registers are stored.
    fn registers(&self) -> Vec<&Field> {
        let mut registers: Vec<&Field> =
            self.fields.iter().filter(|it| it.register().is_some()).collect();
        registers.sort_by_key(|field| field.register().map(|register| register.role));
        registers
    }

    fn count(&self, role: Role) -> u8 {
        self.fields.iter().filter_map(Field::register).filter(|it| it.role == role).count() as u8
    }

    /// The name of the static that declares its variant.
    fn variant_static(&self) -> Ident {
        Ident::new(&format!("{}_VARIANT", snake_case(&self.name).to_uppercase()), self.name.span())
    }

    fn has(&self, property: &str) -> bool {
        self.properties.iter().any(|own| own == property)
    }
}

impl Table {
    fn has_variant(&self, row: &Row) -> bool {
        self.variant.is_some() && row.text.value().contains('<')
    }

    fn full_name(&self, row: &Row, form: Form) -> String {
        let word = self.variant.as_ref().filter(|_| form == Form::Variant);
        let infix = word.map(|word| format!("{word}.")).unwrap_or_default();
        format!("{}.{infix}{}", self.dialect, snake_case(&row.name).trim_start_matches('_'))
    }

    fn assembly(&self, row: &Row, form: Form) -> String {
        match self.variant {
            Some(_) => text::of_form(&row.text.value(), form == Form::Variant),
            None => row.text.value(),
        }
    }

    fn doc(&self, row: &Row, form: Form) -> String {
        format!("{} `{}`", doc_text(&row.docs), self.assembly(row, form))
    }

    fn op(&self, row: &Row) -> Result<TokenStream> {
        let (ir, name) = (&self.ir, &row.name);
        let doc = format!("`{}`: {}", self.full_name(row, Form::Plain), self.doc(row, Form::Plain));
        let inputs = row.fields.iter().filter(|field| field.is_input()).count();
        let mut items = view_type(ir, name, &doc, inputs, self.definition(row, Form::Plain)?);
        if self.has_variant(row) {
            let (name, definition) = (row.variant_static(), self.definition(row, Form::Variant)?);
            items.extend(quote!(static #name: #ir::def::OpDef = #definition;));
        }
        let builders = self.builders(row);
        Ok(
            quote!(#items #[allow(clippy::too_many_arguments, unused_mut, unused_variables)] impl #name { #builders }),
        )
    }

    fn definition(&self, row: &Row, form: Form) -> Result<TokenStream> {
        let Table { machine, ir, register_names, .. } = self;
        let (name, full_name) = (&row.name, self.full_name(row, form));
        let has_address = row.fields.iter().any(|field| matches!(field.kind, Kind::Address));
        if row.registers().len() + 2 * usize::from(has_address) > MAX_REGISTERS {
            return Err(Error::new(
                name.span(),
                format!("a row has at most {MAX_REGISTERS} registers"),
            ));
        }
        let mut attrs = vec![quote!(#machine::attrs::REGISTERS)];
        let (mut fields, mut labels) = (Vec::new(), 0_u8);
        for field in &row.fields {
            let (field_name, slot) = (field.name.to_string(), attrs.len() as u8);
            let attr = |ty| quote!(#machine::attrs::required(#field_name, &const { #ir::def::AttrCodec::of::<#ty>() }));
            let kind = match &field.kind {
                Kind::Register(_) => self.register(row, field, form)?,
                Kind::Immediate => {
                    attrs.push(attr(quote!(#ir::def::attr_types::I64Attr)));
                    quote!(Immediate(#ir::AttrSlot(#slot)))
                }
                Kind::Symbol => {
                    attrs.push(attr(quote!(#ir::def::attr_types::SymbolRef)));
                    quote!(Symbol(#ir::AttrSlot(#slot)))
                }
                Kind::Keyword(ty) => {
                    attrs.push(attr(quote!(#ty)));
                    quote!(Keyword { slot: #ir::AttrSlot(#slot), def: #ty::DEF, id: #ty::DEF.id() })
                }
                Kind::Address => {
                    attrs.extend(
                        [quote!(BASE), quote!(SCALE), quote!(OFFSET), quote!(SPACE), quote!(ALIAS)]
                            .map(|it| quote!(#machine::attrs::#it)),
                    );
                    quote!(Address(#ir::AttrSlot(#slot)))
                }
                Kind::Label => {
                    labels += 1;
                    quote!(Label(#labels - 1))
                }
                Kind::Table => {
                    labels = u8::MAX;
                    attrs.push(attr(quote!(#ir::def::attr_types::SymbolRef)));
                    attrs.push(quote!(#machine::attrs::ENTRIES));
                    quote!(Table(#ir::AttrSlot(#slot)))
                }
            };
            fields.push(
                quote!(#machine::Field { name: #field_name, kind: #machine::FieldKind::#kind }),
            );
        }
        if row.has("abi") {
            attrs.extend([quote!(#machine::attrs::USES), quote!(#machine::attrs::DEFS)]);
        }
        let properties =
            row.properties.iter().map(|it| Ident::new(&it.to_string().to_uppercase(), it.span()));
        let (results, temporaries, operands) =
            (row.count(Role::Result), row.count(Role::Temporary), row.count(Role::Operand));
        let (text, doc, variant) =
            (self.text(row, form)?, self.doc(row, form), row.variant_static());
        let variant = match form == Form::Plain && self.has_variant(row) {
            true => quote!(Some(&#variant)),
            false => quote!(None),
        };
        let lines = self.assembly(row, form).split("; ").count() as u8;
        Ok(quote!({
            const INSTRUCTION: #machine::Instruction = #machine::Instruction {
                fields: &[#(#fields),*],
                results: #results,
                temporaries: #temporaries,
                operands: #operands,
                labels: #labels,
                properties: #machine::Properties::NONE #(.with(#machine::Properties::#properties))*,
                text: &[#(#text),*],
                lines: #lines,
                register_name: #register_names,
                variant: #variant,
            };
            #ir::def::OpDef {
                doc: #doc,
                attrs: &[#(#attrs),*],
                interfaces: &[&INSTRUCTION],
                ..INSTRUCTION.op_def(#full_name)
            }
        }))
    }

    fn width(&self, row: &Row, width: &Width) -> Result<TokenStream> {
        let machine = &self.machine;
        Ok(match width {
            Width::Full => quote!(#machine::Width::Full),
            Width::Bits(bits) => quote!(#machine::Width::Bits(#bits)),
            Width::Field(name) => {
                let position = row.position(&name.to_string(), name.span())?;
                quote!(#machine::Width::Field(#position))
            }
        })
    }

    fn register(&self, row: &Row, field: &Field, form: Form) -> Result<TokenStream> {
        let (machine, register) =
            (&self.machine, field.register().expect("it is a register field"));
        let number = |name: &Ident| {
            row.registers().iter().position(|it| it.name == *name).map(|at| at as u8)
        };
        let is_tied = !(register.loosely && form == Form::Variant);
        let reuses =
            register.reuses.as_ref().filter(|_| is_tied).map_or(Ok(quote!(None)), |name| {
                match number(name) {
                    Some(number) => Ok(quote!(Some(#number))),
                    None => {
                        Err(Error::new(name.span(), format!("the row has no register `{name}`")))
                    }
                }
            })?;
        let (own, allowed, overlaps) = (number(&field.name), &register.allowed, register.overlaps);
        let width = self.width(row, &register.width)?;
        Ok(quote!(Register(#machine::RegisterField {
            number: #own, allowed: #allowed.allowed(), width: #width, overlaps: #overlaps, reuses: #reuses,
        })))
    }

    fn text(&self, row: &Row, form: Form) -> Result<Vec<TokenStream>> {
        let (machine, span, text) = (&self.machine, row.text.span(), self.assembly(row, form));
        let piece = |part| {
            let field = match part {
                Part::Text(text) => return Ok(quote!(#machine::Piece::Text(#text))),
                Part::Field(field) => field,
            };
            for (suffix, part) in
                [("..", quote!(OpenAddress)), (".base", quote!(Base)), (".offset", quote!(Offset))]
            {
                if let Some(name) = field.strip_suffix(suffix) {
                    let position = row.position(name, span)?;
                    return Ok(quote!(#machine::Piece::#part(#position)));
                }
            }
            let (name, bits) =
                field.split_once(':').map_or((field, None), |(name, bits)| (name, Some(bits)));
            let bits =
                bits.map(str::parse::<u16>).transpose().map_err(|error| Error::new(span, error))?;
            let (position, bits) =
                (row.position(name, span)?, bits.map_or(quote!(None), |it| quote!(Some(#it))));
            Ok(quote!(#machine::Piece::Field(#position, #bits)))
        };
        let parts = text::parts(&text).ok_or_else(|| Error::new(span, "a `{` is not closed"))?;
        parts.into_iter().map(piece).collect()
    }
}
