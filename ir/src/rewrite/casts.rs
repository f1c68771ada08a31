//! Changing types during a conversion. Where a converted value meets an unconverted one, a cast
//! stands between them; patterns look through it, and the driver removes it in the end.

use std::sync::Arc;

use super::Unmaterialized;
use crate::builtin::UnrealizedCast;
use crate::def::OpView;
use crate::pass::Env;
use crate::{Block, Context, Diagnostic, Ir, Op, Result, Type, Types, Value, Values};

/// Says what a conversion turns each type into.
pub trait TypeConverter: Sync {
    /// The types, any number of them, that stand for `ty`; `None` if it stays. They may be converted in turn.
    fn convert(&self, cx: &Context, ty: Type) -> Option<Types>;

    /// Builds real ops, at the cursor, for a cast that is still needed when the conversion ends.
    fn materialize(&self, _ir: &mut Ir, _inputs: &[Value], _outputs: &[Type]) -> Option<Values> {
        None
    }
}

/// The inputs of the cast that gives just `values`.
fn cast_inputs<'a>(ir: &'a Ir, values: &[Value]) -> Option<&'a [Value]> {
    let cast = ir.produced_by::<UnrealizedCast>(*values.first()?)?;
    (cast.outputs(ir) == values).then(|| cast.inputs(ir))
}

fn have_types(ir: &Ir, values: &[Value], types: &[Type]) -> bool {
    values.iter().map(|&value| ir.ty(value)).eq(types.iter().copied())
}

impl Env<'_> {
    /// Runs `work`, during which types convert as `converter` says. A conversion does this by itself.
    pub fn with_converter<T>(
        &mut self,
        converter: Option<Arc<dyn TypeConverter + Send>>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.converter, converter);
        let outcome = work(self);
        self.converter = outer;
        outcome
    }

    /// What the running conversion turns a type into; `None` if it stays.
    pub fn convert_type(&self, ty: Type) -> Option<Types> {
        self.converter.as_ref()?.convert(self.cx(), ty)
    }

    /// The types that stand for a list of types, one after another.
    pub fn convert_types(&self, types: &[Type]) -> Types {
        types
            .iter()
            .flat_map(|&ty| self.convert_type(ty).unwrap_or_else(|| Types::from_slice(&[ty])))
            .collect()
    }

    /// The values that stand for `value`: itself if its type stays.
    pub fn converted(&mut self, ir: &mut Ir, value: Value) -> Values {
        let Some(types) = self.convert_type(ir.ty(value)) else {
            return Values::from_slice(&[value]);
        };
        match cast_inputs(ir, &[value]).filter(|inputs| have_types(ir, inputs, &types)) {
            Some(inputs) => Values::from_slice(inputs),
            None => UnrealizedCast::create(ir, &types, &[value]).outputs(ir).into(),
        }
    }

    /// The values that stand for a list of values, one after another.
    pub fn converted_all(&mut self, ir: &mut Ir, values: &[Value]) -> Values {
        values.iter().flat_map(|&value| self.converted(ir, value)).collect()
    }

    /// A value of the old type `ty` that `parts` stand for, made at the cursor.
    pub fn unconverted(&mut self, ir: &mut Ir, ty: Type, parts: &[Value]) -> Value {
        match *parts {
            [value] if ir.ty(value) == ty => value,
            _ => UnrealizedCast::create(ir, &[ty], parts).outputs(ir)[0],
        }
    }

    fn unconverted_all(&mut self, ir: &mut Ir, types: &[Type], mut parts: &[Value]) -> Values {
        let each = |&ty: &Type| {
            let count = self.convert_type(ty).map_or(1, |types| types.len());
            let own =
                parts.split_off(..count).expect("each type needs the values that it converts to");
            self.unconverted(ir, ty, own)
        };
        types.iter().map(each).collect()
    }

    /// Replaces an op. `parts` has the values that stand for each of its results, one after another.
    pub fn replace_converted(&mut self, ir: &mut Ir, op: impl Into<Op>, parts: &[Value]) {
        let op = op.into();
        let values = self.unconverted_all(ir, &ir.types(ir.results(op)), parts);
        ir.replace(op, &values);
    }

    /// Gives a block arguments of the converted types. The branches to it are converted on their own.
    pub fn convert_block_args(&mut self, ir: &mut Ir, block: Block) -> Result {
        if ir.args(block).iter().all(|&arg| self.convert_type(ir.ty(arg)).is_none()) {
            return Ok(());
        }
        let (old, start) = (Values::from_slice(ir.args(block)), ir.start_of(block));
        for &arg in &old {
            let (ty, loc) = (ir.ty(arg), ir.value_loc(arg));
            let parts: Values =
                self.convert_types(&[ty]).iter().map(|&ty| ir.add_arg(block, ty, loc)).collect();
            let value = ir.build_at(start, |ir| self.unconverted(ir, ty, &parts));
            ir.replace_all_uses(arg, value);
        }
        ir.erase_args(block, |index| index < old.len())
    }

    /// A pattern for any branch: converts the values that it passes, and the blocks that take them.
    pub fn convert_branch(ir: &mut Ir, env: &mut Env, op: Op) -> super::Outcome {
        if ir
            .edges(op)
            .flat_map(|(_, passed)| passed)
            .all(|&it| env.convert_type(ir.ty(it)).is_none())
        {
            return Err("it passes no value whose type changes".into());
        }
        for index in 0..ir.successors(op).len() {
            env.convert_block_args(ir, ir.successors(op)[index])?;
        }
        ir.update_edges(op, |ir, _, _, passed| {
            while passed.iter().any(|&value| env.convert_type(ir.ty(value)).is_some()) {
                *passed = env.converted_all(ir, passed);
            }
        });
        for index in 0..ir.successors(op).len() {
            let block = ir.successors(op)[index];
            while ir.args(block).iter().any(|&arg| env.convert_type(ir.ty(arg)).is_some()) {
                env.convert_block_args(ir, block)?;
            }
        }
        Ok(())
    }
}

/// Cancels the casts that undo each other, and has the converter make real ops of the rest. Gives
/// those that remain.
pub(super) fn resolve(
    ir: &mut Ir,
    converter: Option<&dyn TypeConverter>,
    mut casts: Vec<Op>,
) -> Result<Vec<Op>> {
    casts.retain(|&cast| ir.contains_op(cast) && ir.is::<UnrealizedCast>(cast));
    for materialize in [None, converter] {
        loop {
            let count = casts.len();
            for &cast in casts.iter().rev() {
                if ir.contains_op(cast) {
                    resolve_one(ir, materialize, UnrealizedCast::assume(cast))?;
                }
            }
            casts.retain(|&cast| ir.contains_op(cast));
            if casts.len() == count {
                break;
            }
        }
    }
    Ok(casts)
}

fn resolve_one(ir: &mut Ir, converter: Option<&dyn TypeConverter>, cast: UnrealizedCast) -> Result {
    if ir.is_unused(cast.op()) {
        return ir.erase(cast.op());
    }
    let (inputs, types) = (Values::from_slice(cast.inputs(ir)), ir.types(cast.outputs(ir)));
    // The bound ends a cycle of casts in a graph region.
    let mut chain =
        std::iter::successors(Some(&inputs[..]), |values| cast_inputs(ir, values)).take(64);
    let source = chain
        .find(|&it| have_types(ir, it, &types) && it != cast.outputs(ir))
        .map(Values::from_slice);
    drop(chain);
    ir.build_before(cast.op());
    if let Some(values) = source.or_else(|| converter?.materialize(ir, &inputs, &types)) {
        ir.replace(cast.op(), &values);
    }
    Ok(())
}

/// The error for a cast that a full conversion cannot remove.
pub(super) fn unresolved(ir: &Ir, cast: Op) -> Diagnostic {
    let show =
        |values| ir.types(values).iter().map(|ty| ty.show(ir.cx())).collect::<Vec<_>>().join(", ");
    let (from, to) = (show(ir.operands(cast)), show(ir.results(cast)));
    let producer = match ir.operands(cast).first() {
        Some(&input) => Unmaterialized::by_origin(ir, input),
        None => Unmaterialized::by_op(ir, cast),
    };
    let user = ir.results(cast).iter().flat_map(|&result| ir.users(result)).next();
    let (value, form) = (&format!("a value of ({from})"), &format!("({to})"));
    let reason = "no cast cancels this one and the type converter makes none";
    Unmaterialized { value, producer, user, form, reason }.error(ir)
}
