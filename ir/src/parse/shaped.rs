//! Reading vector, tensor and memref types.

use smallvec::SmallVec;

use super::{Parser, TokenKind};
use crate::{
    Attr, AttrKind, DYNAMIC, Diagnostic, Loc, MemRefType, Result, Shape, TensorType, Type,
    TypeKind, VectorType,
};

/// How far to look for the end of a type whose text may have been seen before.
const LONGEST_REMEMBERED: usize = 160;

impl<'c> Parser<'c> {
    /// Reads a type that starts with `vector`, `tensor` or `memref`.
    pub(super) fn shaped_type(&mut self) -> Result<Type> {
        let (start, spelling) = (self.token.start, self.bracketed_text());
        if let Some(&(ty, cost)) = self.known_types.get(spelling) {
            self.spend(cost, self.loc())?;
            self.resume_at(start + spelling.len());
            return Ok(ty);
        }
        let (kind, cost) = self.measured(|parser| {
            let (loc, word) = (parser.loc(), parser.advance());
            parser.expect("<")?;
            let kind = parser.nested(|parser| match word {
                "vector" => parser.vector_type(loc),
                "tensor" => parser.tensor_type(),
                _ => parser.memref_type(loc),
            })?;
            parser.expect(">").map(|()| kind)
        })?;
        let ty = Type::new(self.cx(), kind);
        if self.previous_end == start + spelling.len() {
            self.known_types.insert(spelling, (ty, cost));
        }
        Ok(ty)
    }

    /// A guess at the text of the next type: up to the `>` that closes its first `<`.
    fn bracketed_text(&self) -> &'c [u8] {
        let rest = &self.text.as_bytes()[self.token.start..];
        let rest = &rest[..rest.len().min(LONGEST_REMEMBERED)];
        let mut open = 0;
        for at in memchr::memchr2_iter(b'<', b'>', rest) {
            match rest[at] {
                b'<' => open += 1,
                _ if rest[at - 1] == b'-' => {}
                _ if open == 1 => return &rest[..=at],
                _ => open -= 1,
            }
        }
        &[]
    }

    /// Reads a size. `0x4` is two sizes, and no hexadecimal number.
    fn size(&mut self) -> Result<i64> {
        if self.text().starts_with("0x") {
            self.resume_at(self.token.start + 1);
            return Ok(0);
        }
        let (loc, digits) = (self.loc(), self.expect_kind(TokenKind::Integer, "a size")?);
        digits.parse().map_err(|_| Diagnostic::error(loc, "this size does not fit 63 bits"))
    }

    fn times(&mut self) -> Result {
        if !self.text().starts_with('x') {
            return Err(self.expected("`x`"));
        }
        self.resume_at(self.token.start + 1);
        Ok(())
    }

    /// Reads `4x?x`, or `*x`, which gives `None`.
    fn sizes(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") {
            return self.times().map(|()| None);
        }
        let mut shape = Shape::new();
        while self.kind() == TokenKind::Integer || self.at("?") {
            shape.push(if self.eat("?") { DYNAMIC } else { self.size()? });
            self.times()?;
        }
        Ok(Some(shape))
    }

    fn element_type(&mut self, of: &str, allows: fn(&TypeKind) -> bool) -> Result<Type> {
        let (loc, element) = (self.loc(), self.ty()?);
        let kind = element.kind(self.cx());
        if element != Type::NONE
            && (matches!(kind, TypeKind::Scalar | TypeKind::Dialect(..)) || allows(kind))
        {
            return Ok(element);
        }
        Err(Diagnostic::error(loc, format!("a {of} cannot hold `{}`", element.show(self.cx()))))
    }

    fn vector_type(&mut self, loc: Loc) -> Result<TypeKind> {
        let (mut shape, mut scalable) = (Shape::new(), SmallVec::new());
        while self.kind() == TokenKind::Integer || self.at("[") {
            let is_scalable = self.eat("[");
            shape.push(self.size()?);
            if is_scalable {
                self.expect("]")?;
            }
            scalable.push(is_scalable);
            self.times()?;
        }
        if shape.contains(&0) || self.at("?") || self.at("*") {
            return Err(Diagnostic::error(loc, "a vector's sizes are constants above zero"));
        }
        let element = self.element_type("vector", |_| false)?;
        Ok(TypeKind::Vector(VectorType { shape, scalable, element }))
    }

    fn tensor_type(&mut self) -> Result<TypeKind> {
        use TypeKind::{Complex, Opaque, Vector};
        let shape = self.sizes()?;
        let element =
            self.element_type("tensor", |it| matches!(it, Complex(_) | Vector(_) | Opaque(..)))?;
        let encoding = if self.eat(",") && !self.at(">") { Some(self.attribute()?) } else { None };
        if encoding.is_some_and(|it| it.as_strided(self.cx()).is_some()) {
            return Err(self.error("a tensor takes no layout"));
        }
        match (shape, encoding) {
            (Some(shape), _) => Ok(TypeKind::Tensor(TensorType { shape, element, encoding })),
            (None, None) => Ok(TypeKind::UnrankedTensor(element)),
            (None, Some(_)) => Err(self.error("a tensor of unknown rank takes no encoding")),
        }
    }

    fn memref_type(&mut self, loc: Loc) -> Result<TypeKind> {
        use TypeKind::{Complex, MemRef, UnrankedMemRef, Vector};
        let shape = self.sizes()?;
        let element = self.element_type("memref", |it| {
            matches!(it, Complex(_) | Vector(_) | MemRef(_) | UnrankedMemRef(..))
        })?;
        let (mut layout, mut space) = (None, None);
        while self.eat(",") {
            let attr = self.attribute()?;
            let rank = self.layout_rank(attr);
            let problem = match (rank, &shape) {
                _ if space.is_some() => "a memref's memory space comes last, and only once".into(),
                (Some(_), None) => "a memref of unknown rank takes no layout".into(),
                (Some(rank), Some(shape)) if rank != shape.len() => {
                    format!("the memref has rank {}, but its layout has rank {rank}", shape.len())
                }
                (Some(_), _) => {
                    layout = Some(attr);
                    continue;
                }
                (None, _) if self.is_memory_space(attr) => {
                    space = Some(attr);
                    continue;
                }
                (None, _) => format!("`{}` is no layout or memory space", attr.show(self.cx())),
            };
            return Err(Diagnostic::error(loc, problem));
        }
        Ok(match shape {
            Some(shape) => MemRef(MemRefType { shape, element, layout, space }),
            None => UnrankedMemRef(element, space),
        })
    }

    fn layout_rank(&self, attr: Attr) -> Option<usize> {
        match attr.interned(self.cx())? {
            AttrKind::AffineMap(map) => Some(map.dims as usize),
            AttrKind::Strided(layout) => Some(layout.strides.len()),
            _ => None,
        }
    }

    fn is_memory_space(&self, attr: Attr) -> bool {
        use AttrKind::*;
        let kind = attr.kind(self.cx());
        matches!(*kind, Integer(..) | WideInteger(..) | String(_) | TypedString(..))
            || matches!(*kind, Dictionary(_) | Enum(..) | Dialect(..) | Opaque(..))
    }
}
