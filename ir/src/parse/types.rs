//! Reading types.

use super::{Parser, TokenKind};
use crate::{
    Diagnostic, FloatFormat, FunctionType, Result, Signedness, Type, TypeKind, Types, diagnostic,
};

/// The words that start a type with parameters.
const COMPOUND: [&str; 5] = ["memref", "vector", "tensor", "complex", "tuple"];

/// The digits and signedness of a word such as `si32`.
fn integer_word(word: &str) -> Option<(&str, Signedness)> {
    let (digits, signedness) = match word.as_bytes() {
        [b'i', _, ..] => (&word[1..], Signedness::Signless),
        [b's', b'i', _, ..] => (&word[2..], Signedness::Signed),
        [b'u', b'i', _, ..] => (&word[2..], Signedness::Unsigned),
        _ => return None,
    };
    digits.bytes().all(|byte| byte.is_ascii_digit()).then_some((digits, signedness))
}

#[inline]
fn scalar_type(word: &str) -> Option<Type> {
    match word {
        "index" => Some(Type::INDEX),
        "i32" => Some(Type::I32),
        "i64" => Some(Type::I64),
        "f32" => Some(Type::F32),
        "none" => Some(Type::NONE),
        "memref" | "vector" => None,
        _ if let Some((digits, signedness)) = integer_word(word) => {
            let width = digits.parse().ok().filter(|&it| it <= Type::MAX_WIDTH)?;
            Some(Type::integer(width, signedness))
        }
        _ => FloatFormat::named(word).map(Type::float),
    }
}

impl Parser<'_> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        match self.kind() {
            TokenKind::Word => {
                scalar_type(self.text()).is_some() || COMPOUND.contains(&self.text())
            }
            kind => kind == TokenKind::Bang || self.at("("),
        }
    }

    /// Reads a type.
    pub fn ty(&mut self) -> Result<Type> {
        if let Some(ty) = scalar_type(self.text()) {
            self.advance();
            return Ok(ty);
        }
        match self.text() {
            "memref" | "vector" | "tensor" => self.shaped_type(),
            _ if self.kind() == TokenKind::Bang => self.dialect_type(),
            _ => self.nested(Self::compound_type),
        }
    }

    fn compound_type(&mut self) -> Result<Type> {
        let kind = match self.text() {
            "(" => TypeKind::Function(self.function_type()?),
            "complex" => TypeKind::Complex(self.complex_part()?),
            "tuple" => {
                self.advance();
                TypeKind::Tuple(self.type_list("<", ">")?)
            }
            _ => return Err(self.unknown_type()),
        };
        Ok(Type::new(self.cx(), kind))
    }

    #[cold]
    fn unknown_type(&self) -> Diagnostic {
        if integer_word(self.text()).is_some() {
            return self.error(format!("an integer type has at most {} bits", Type::MAX_WIDTH));
        }
        let hint = diagnostic::suggestion(self.text(), COMPOUND.into_iter().chain(["index"]));
        let mut error = self.expected("a type");
        error.append(&hint);
        error
    }

    fn complex_part(&mut self) -> Result<Type> {
        self.advance();
        self.expect("<")?;
        let (loc, part) = (self.loc(), self.ty()?);
        self.expect(">")?;
        let problem = || Diagnostic::error(loc, "a complex number's parts are integers or floats");
        part.bit_width().map(|_| part).ok_or_else(problem)
    }

    /// Reads one type or more, with commas between them.
    pub fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.separated(|parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    fn type_list(&mut self, open: &str, close: &str) -> Result<Types> {
        let mut types = Types::new();
        self.list(open, close, |parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// Reads `(a, b)`.
    pub fn parenthesized_types(&mut self) -> Result<Types> {
        self.type_list("(", ")")
    }

    /// Reads `-> a` or `-> (a, b)` if an arrow is next.
    pub fn arrow_types(&mut self) -> Result<Types> {
        match self.eat("->") {
            false => Ok(Types::new()),
            true if self.at("(") => self.parenthesized_types(),
            true => Ok(Types::from_slice(&[self.ty()?])),
        }
    }

    /// Reads `(a, b) -> c`.
    pub fn function_type(&mut self) -> Result<FunctionType> {
        let inputs = self.parenthesized_types()?;
        if !self.at("->") {
            return Err(self.expected("`->`"));
        }
        Ok(FunctionType { inputs, results: self.arrow_types()? })
    }
}
