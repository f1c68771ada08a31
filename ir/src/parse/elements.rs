//! Reading `dense<...>` and `sparse<...>`.

use super::{Parser, TokenKind, lex};
use crate::{
    Attr, AttrKind, Context, DYNAMIC, DenseElements, Diagnostic, Ident, Loc, Result, Shape, Type,
    TypeKind,
};

/// How many bytes a short literal's elements may take, as those of a very wide type do.
const MAX_PADDING_BYTES: usize = 64 << 20;

/// The elements of a literal, as they are read.
struct Elements {
    /// `None` while only the syntax is checked.
    ty: Option<Type>,
    bytes: Vec<u8>,
    strings: Vec<Ident>,
}

impl Elements {
    fn of(ty: Option<Type>) -> Self {
        Self { ty, bytes: Vec::new(), strings: Vec::new() }
    }
}

fn is_numeric(cx: &Context, element: Type) -> bool {
    element != Type::NONE && matches!(element.kind(cx), TypeKind::Scalar | TypeKind::Complex(_))
}

impl Parser<'_> {
    pub(super) fn dense(&mut self, ty: Option<Type>) -> Result<Attr> {
        self.typed_literal(ty, Self::check_elements, |parser, loc, ty| {
            parser.elements(loc, ty.element(parser.cx()).unwrap_or(ty), |_| Some(ty))
        })
    }

    /// Reads `keyword<...> : type`. The type comes first, since it decides what the numbers mean.
    fn typed_literal<T>(
        &mut self,
        known: Option<Type>,
        check: fn(&mut Self) -> Result,
        parse: impl FnOnce(&mut Self, Loc, Type) -> Result<T>,
    ) -> Result<T> {
        let (start, loc) = (self.token.start, self.loc());
        self.resume_at(self.literal_end());
        let ty = self.elements_type(known, loc);
        let end = self.previous_end;
        self.resume_at(start);
        let ty = ty.map_err(|error| self.in_angles(check).err().unwrap_or(error))?;
        let parsed = self.in_angles(|parser| parse(parser, loc, ty))?;
        self.resume_at(end);
        Ok(parsed)
    }

    /// The offset after the next `>` that is in no string or comment.
    fn literal_end(&self) -> usize {
        let mut at = self.token.end;
        while let Some(found) = memchr::memchr3(b'>', b'"', b'/', &self.text.as_bytes()[at..]) {
            let token = lex(self.text, at + found);
            at = token.end;
            if token.is(self.text, ">") {
                return at;
            }
        }
        self.text.len()
    }

    pub(super) fn elements_type(&mut self, known: Option<Type>, loc: Loc) -> Result<Type> {
        let ty = self.trailing_type(known)?.ok_or_else(|| self.expected("`:` and a type"))?;
        if ty.shape(self.cx()).is_some_and(|shape| !shape.contains(&DYNAMIC)) {
            return Ok(ty);
        }
        let message = format!("elements need a type of static shape, not `{}`", ty.show(self.cx()));
        Err(Diagnostic::error(loc, message))
    }

    fn check_elements(&mut self) -> Result {
        self.separated(|parser| match parser.at(">") {
            true => Ok(()),
            false => parser.element_tree(&mut Elements::of(None)).map(drop),
        })
    }

    /// Reads a literal. `type_for` gives its type, from the shape that its brackets have.
    fn elements(
        &mut self,
        loc: Loc,
        element: Type,
        type_for: impl FnOnce(&[i64]) -> Option<Type>,
    ) -> Result<Attr> {
        let (cx, mut read) = (self.cx(), Elements::of(Some(element)));
        let (is_empty, is_numeric) = (self.at(">"), is_numeric(cx, element));
        let is_hex = is_numeric && self.kind() == TokenKind::String;
        let mut shape =
            if is_empty || is_hex { Shape::new() } else { self.element_tree(&mut read)? };
        shape.reverse();
        let ty = type_for(&shape).ok_or_else(|| Diagnostic::error(loc, "this shape is wrong"))?;
        let expected = ty.shape(cx).unwrap_or(&[]);
        if is_hex {
            return self.hex_elements(ty, element);
        } else if is_empty && !expected.contains(&0) {
            return Err(Diagnostic::error(loc, format!("`{}` needs elements", ty.show(cx))));
        } else if !shape.is_empty() && *shape != *expected {
            let message = format!("the brackets give the shape {shape:?}, not {expected:?}");
            return Err(Diagnostic::error(loc, message));
        } else if is_numeric {
            return Ok(DenseElements::from_bytes(cx, ty, read.bytes));
        }
        if read.strings.windows(2).all(|pair| pair[0] == pair[1]) {
            read.strings.truncate(1);
        }
        Ok(Attr::new(cx, AttrKind::DenseStrings(ty, read.strings)))
    }

    /// Reads an element or a list of trees, and gives its shape, innermost size first.
    fn element_tree(&mut self, read: &mut Elements) -> Result<Shape> {
        if !self.at("[") {
            return self.element(read).map(|()| Shape::new());
        }
        let (mut inner, mut count) = (Shape::new(), 0);
        self.nested(|parser| {
            parser.list("[", "]", |parser| {
                count += 1;
                if inner.is_empty() && !parser.at("[") {
                    return parser.element(read);
                }
                let (loc, shape) = (parser.loc(), parser.element_tree(read)?);
                if count == 1 {
                    inner = shape;
                } else if !shape.iter().eq(&inner) {
                    return Err(Diagnostic::error(loc, "this has not the shape of its neighbours"));
                }
                Ok(())
            })
        })?;
        inner.push(count);
        Ok(inner)
    }

    fn element(&mut self, read: &mut Elements) -> Result {
        let cx = self.cx();
        let part = match read.ty {
            Some(ty) if ty.is_scalar() => return self.scalar_element(read, Some(ty)),
            Some(ty) if let TypeKind::Complex(part) = ty.kind(cx) => Some(*part),
            None if self.at("(") => None,
            None if self.kind() != TokenKind::String => return self.scalar_element(read, None),
            _ => return self.string().map(|text| read.strings.push(text)),
        };
        self.expect("(")?;
        self.scalar_element(read, part)?;
        self.expect(",")?;
        self.scalar_element(read, part)?;
        self.expect(")")
    }

    #[inline(always)]
    fn scalar_element(&mut self, read: &mut Elements, ty: Option<Type>) -> Result {
        let (cx, literal) = (self.cx(), self.literal()?);
        let Some(ty) = ty else { return Ok(()) };
        if let Some(bits) = self.scalar_bits(literal, ty)? {
            // Copying all of them and cutting some off needs no call to `memcpy`.
            let end = read.bytes.len() + DenseElements::element_bytes(cx, ty);
            read.bytes.extend(bits.to_le_bytes());
            read.bytes.truncate(end);
        } else if read.bytes.len() > MAX_PADDING_BYTES + 8 * self.text.len() {
            let limit = MAX_PADDING_BYTES >> 20;
            return Err(self.error(format!("these elements are past the limit of {limit} MiB")));
        } else {
            DenseElements::push_scalar(cx, self.scalar(literal, ty)?, &mut read.bytes);
        }
        Ok(())
    }

    /// Reads `"0x..."`.
    pub(super) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let digits = self.text().strip_prefix("\"0x").and_then(|rest| rest.strip_suffix('"'));
        let bytes = digits.and_then(|digits| const_hex::decode(digits).ok());
        let bytes =
            bytes.ok_or_else(|| self.error("this must be \"0x\" and pairs of hex digits"))?;
        self.advance();
        Ok(bytes)
    }

    fn hex_elements(&mut self, ty: Type, element: Type) -> Result<Attr> {
        let (cx, loc, mut bytes) = (self.cx(), self.loc(), self.hex_string()?);
        let size = DenseElements::element_bytes(cx, element);
        let count = ty.element_count(cx).map_or(usize::MAX, |count| count as usize);
        let fits = match (element.bit_width(), &*bytes) {
            (Some(1), [0 | 0xff]) => true,
            (Some(1), packed) if packed.len() == count.div_ceil(8) => {
                bytes = (0..count).map(|bit| packed[bit / 8] >> (bit % 8)).collect();
                true
            }
            (Some(1), _) => false,
            _ => bytes.len() == size || Some(bytes.len()) == size.checked_mul(count),
        };
        if !fits {
            let message = format!("{} bytes do not fill `{}`", bytes.len(), ty.show(cx));
            return Err(Diagnostic::error(loc, message));
        }
        let part = if let TypeKind::Complex(part) = element.kind(cx) { *part } else { element };
        let size = DenseElements::element_bytes(cx, part);
        let unused = size as u32 * 8 - part.bit_width().unwrap_or(64);
        if unused > 0 {
            let mask = (0xff_u32 >> unused) as u8;
            bytes.chunks_mut(size).for_each(|scalar| scalar[size - 1] &= mask);
        }
        Ok(DenseElements::from_bytes(cx, ty, bytes))
    }

    pub(super) fn sparse(&mut self, ty: Option<Type>) -> Result<AttrKind> {
        self.typed_literal(ty, Self::check_elements, Self::sparse_parts)
    }

    fn sparse_parts(&mut self, loc: Loc, ty: Type) -> Result<AttrKind> {
        let (cx, is_empty) = (self.cx(), self.at(">"));
        let (shape, element) = (ty.shape(cx).unwrap_or(&[]), ty.element(cx).unwrap_or(ty));
        let (rank, mut count) = (shape.len() as i64, i64::from(!is_empty));
        let indices = self.elements(loc, Type::I64, |written| match *written {
            [] => Some(Type::tensor(cx, &[count, rank], Type::I64)),
            [rows, ..] if written[1..] == [rank] || (rank == 1 && written.len() == 1) => {
                count = rows;
                Some(Type::tensor(cx, written, Type::I64))
            }
            _ => None,
        })?;
        if !is_empty {
            self.expect(",")?;
        }
        let values = self.elements(loc, element, |_| Some(Type::tensor(cx, &[count], element)))?;
        let dense = indices.as_dense(cx).expect("`i64` elements are numbers");
        for (position, &size) in (0..(count * rank) as usize).zip(shape.iter().cycle()) {
            let index = dense.get(cx, position).and_then(|index| index.as_int(cx)).unwrap_or(0);
            if !(0..size).contains(&index) {
                let message = format!("the index {index} is outside `{}`", ty.show(cx));
                return Err(Diagnostic::error(loc, message));
            }
        }
        Ok(AttrKind::Sparse(ty, indices, values))
    }
}
