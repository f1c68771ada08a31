//! Reading types.

use super::{Parser, TokenKind};
use crate::{Diagnostic, FloatFormat, FunctionType, Result, Type, TypeKind, Types};

fn scalar_type(word: &str) -> Option<Type> {
    match word {
        "index" => Some(Type::INDEX),
        "none" => Some(Type::NONE),
        _ => match word.strip_prefix('i') {
            Some(width) => width.parse().ok().filter(|&it| it <= Type::MAX_WIDTH).map(Type::int),
            None => FloatFormat::named(word).map(Type::float),
        },
    }
}

impl Parser<'_> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        self.kind() == TokenKind::Bang || self.at("(") || scalar_type(self.text()).is_some()
    }

    /// Reads a type.
    pub fn ty(&mut self) -> Result<Type> {
        if self.at("(") {
            let signature = self.nested(Self::function_type)?;
            return Ok(Type::new(self.cx(), TypeKind::Function(signature)));
        }
        if self.kind() == TokenKind::Bang {
            return self.dialect_type();
        }
        let ty = scalar_type(self.text()).ok_or_else(|| self.expected("a type"))?;
        self.advance();
        Ok(ty)
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let (loc, name) = (self.loc(), self.advance());
        if let Some(&ty) = self.type_aliases.get(name) {
            return Ok(ty);
        }
        let def = self.cx().dialects().flat_map(|it| it.types).find(|def| def.name == &name[1..]);
        let def =
            def.ok_or_else(|| Diagnostic::error(loc, format!("there is no type `{name}`")))?;
        let parameters = self.nested(|parser| def.parse_parameters(parser))?;
        Ok(def.ty(self.cx(), &parameters))
    }

    /// Reads one type or more, with commas between them.
    pub fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.separated(|parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// Reads `(a, b)`.
    pub fn parenthesized_types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.list("(", ")", |parser| parser.ty().map(|ty| types.push(ty)))?;
        Ok(types)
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
