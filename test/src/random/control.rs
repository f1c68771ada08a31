//! Structured loops and conditionals.

use super::types::{Scalar, Ty, Value, assigned, commas, parameters, typed, types_of};
use super::writer::Writer;

/// How many values a loop may carry: more than any target has registers of one class.
const MOST_CARRIED: usize = 20;
const MOST_TRIPS: u32 = 4;
const BODY: usize = 9;

impl Writer {
    /// Ends an op with regions.
    fn close(&mut self, results: &[Value]) {
        self.line("}");
        self.scope.extend(results);
    }

    /// Writes a loop whose line is `start`, its carried values, and `end`.
    fn counted(&mut self, dialect: &str, variable: Value, start: &str, end: &str) {
        let types = self.types(MOST_CARRIED, true);
        let (inits, args, results) =
            (self.pick_all(&types), self.names(&types), self.names(&types));
        let pairs = commas(args.iter().zip(&inits).map(|(arg, init)| format!("{arg} = {init}")));
        let carried = match types[..] {
            [] => String::new(),
            _ => format!(" iter_args({pairs}) -> ({})", commas(&types)),
        };
        self.line(format_args!("{}{dialect}.for {start}{carried}{end} {{", assigned(&results)));
        let (args, terminator) = ([&[variable], &args[..]].concat(), format!("{dialect}.yield"));
        self.repeated(MOST_TRIPS, |this| this.body(&args, BODY, &terminator, &types));
        self.close(&results);
    }

    /// Bounds that are close together, or anywhere with a step of a quarter of the range or more.
    fn bounds(&mut self, ty: Scalar) -> [Value; 3] {
        let lower = if self.one_in(3) { self.constant(ty, 0) } else { self.pick(ty) };
        let (small, quarter) = (self.choose(&[1, 1, 1, 2, 3, 4, 8]), 1 << (ty.width() - 2));
        match self.rng.u8(..8) {
            0 => [lower, self.pick(ty), self.constant(ty, quarter + small - 1)],
            1 => {
                let extra = self.masked(ty, quarter - 1);
                [lower, self.pick(ty), self.by_constant("ori", extra, quarter)]
            }
            2..=3 => {
                let start = self.choose(&[
                    0,
                    0,
                    -3,
                    5,
                    ty.lowest(),
                    !ty.lowest() - 3 * small,
                    -1 - 3 * small,
                ]);
                let end = start.wrapping_add(self.rng.i64(0..=4 * small));
                [start, end, small].map(|number| self.constant(ty, number))
            }
            roll => {
                let (span, mut step) = (self.masked(ty, 4 * small - 1), self.constant(ty, small));
                if roll == 4 {
                    let extra = self.masked(ty, 3);
                    step = self.binary("addi", step, extra);
                }
                [lower, self.binary("addi", lower, span), step]
            }
        }
    }

    pub fn for_loop(&mut self) {
        let ty = Some(self.integer_type())
            .filter(|ty| (8..=64).contains(&ty.width()))
            .unwrap_or(self.index);
        if self.affords(MOST_TRIPS) {
            let ([lower, upper, step], variable) = (self.bounds(ty), self.name(ty));
            let kind = self.choose(&["", "", "unsigned "]);
            let start = format!("{kind}{variable} = {lower} to {upper} step {step}");
            self.counted("scf", variable, &start, &format!(" : {ty}"));
        }
    }

    pub fn affine_loop(&mut self) {
        if !self.affords(MOST_TRIPS) {
            return;
        }
        let (lower, step) = (self.rng.i64(-9..9), self.rng.i64(1..=4));
        let (upper, variable) = (lower + self.rng.i64(0..=4 * step), self.name(self.index));
        self.counted(
            "affine",
            variable,
            &format!("{variable} = {lower} to {upper} step {step}"),
            "",
        );
    }

    pub fn affine_apply(&mut self) {
        // Affine arithmetic may assume that nothing overflows.
        let (any, half) = (self.pick(self.index), self.index.width() / 2);
        let input = self.by_constant("shrsi", any, half.into());
        let (factor, offset, divisor) =
            (self.rng.i64(-4..=4), self.rng.i64(-9..9), self.rng.i64(1..=9));
        let operator = self.choose(&["mod", "floordiv", "ceildiv"]);
        let (name, more) =
            self.choose(&[("apply", ""), ("apply", ""), ("min", ", d0"), ("max", ", 3")]);
        let map =
            format!("affine_map<(d0) -> ((d0 * {factor} + {offset}) {operator} {divisor}{more})>");
        self.define(self.index, format_args!("affine.{name} {map}({input})"));
    }

    pub fn while_loop(&mut self) {
        if !self.affords(MOST_TRIPS) {
            return;
        }
        let (carried, given) = (self.types(MOST_CARRIED, true), self.types(MOST_CARRIED, true));
        let with_counter = |this: &Self, types: &[Ty]| [&[this.index.into()], types].concat();
        let inits = [vec![self.masked(self.index, 3)], self.pick_all(&carried)].concat();
        let (before, after) = (with_counter(self, &carried), with_counter(self, &given));
        let (args, passed, results) = (self.names(&before), self.names(&after), self.names(&after));
        let pairs = commas(args.iter().zip(&inits).map(|(arg, init)| format!("{arg} = {init}")));
        let signature = format!("({}) -> ({})", commas(types_of(&args)), commas(&after));
        self.line(format_args!("{}scf.while ({pairs}) : {signature} {{", assigned(&results)));
        self.repeated(MOST_TRIPS, |this| {
            let most = this.choose(&[0, BODY]);
            this.nested(&args, most, |this| {
                let (more, values) =
                    (this.has_fuel(args[0]), [vec![args[0]], this.pick_all(&given)].concat());
                format!("scf.condition({more}) {}", typed(&values))
            });
            this.line("} do {");
            this.line(format_args!("^body({}):", parameters(&passed)));
            this.nested(&passed, BODY, |this| {
                let values =
                    [vec![this.by_constant("subi", passed[0], 1)], this.pick_all(&carried)]
                        .concat();
                format!("scf.yield {}", typed(&values))
            });
        });
        self.close(&results);
    }

    /// A condition that is false once a counter has run out, and perhaps before.
    pub fn has_fuel(&mut self, counter: Value) -> Value {
        let is_left = self.compare_with("sgt", counter, 0);
        if self.one_in(2) {
            return is_left;
        }
        let condition = self.condition();
        self.binary("andi", is_left, condition)
    }

    pub fn conditional(&mut self) {
        let (condition, types) = (self.condition(), self.types(8, true));
        let results = self.names(&types);
        self.line(format_args!(
            "{}scf.if {condition} -> ({}) {{",
            assigned(&results),
            commas(&types)
        ));
        let [first, second] = [(); 2].map(|()| self.choose(&[0, 2, BODY, BODY]));
        self.body(&[], first, "scf.yield", &types);
        if !types.is_empty() || self.one_in(2) {
            self.line("} else {");
            self.body(&[], second, "scf.yield", &types);
        }
        self.close(&results);
    }

    /// A flag to switch on, and different cases, dense or sparse, that it often meets.
    pub fn cases(&mut self, ty: Scalar) -> (Value, Vec<String>) {
        let (first, gap) = (
            self.choose(&[0, 0, 1, -3, 120, !ty.lowest() - 3, 1 << 32]),
            self.choose(&[1, 1, 7, 1 << 31]),
        );
        let flag = self.masked(ty, 7);
        let flag = self.by_constant("muli", flag, gap);
        let flag = self.by_constant("addi", flag, first);
        let literal = |position: i64| ty.literal(first.wrapping_add(position * gap));
        let mut cases: Vec<String> = (0..self.rng.i64(0..=8)).map(literal).collect();
        cases.sort();
        cases.dedup();
        cases.retain(|_| !self.one_in(5));
        self.rng.shuffle(&mut cases);
        (flag, cases)
    }

    pub fn index_switch(&mut self) {
        let ((flag, cases), types) = (self.cases(self.index), self.types(4, true));
        let results = self.names(&types);
        let arrow = if types.is_empty() { "" } else { " -> " };
        let mut start =
            format!("{}scf.index_switch {flag}{arrow}{}", assigned(&results), commas(&types));
        for label in cases.iter().map(|case| format!("case {case}")).chain(["default".into()]) {
            self.line(format_args!("{start} {label} {{"));
            self.body(&[], 2, "scf.yield", &types);
            start = "}".into();
        }
        self.close(&results);
    }

    pub fn execute_region(&mut self) {
        if self.affords(super::graph::MOST_TRIPS) {
            let types = self.types(8, true);
            let results = self.names(&types);
            self.line(format_args!(
                "{}scf.execute_region -> ({}) {{",
                assigned(&results),
                commas(&types)
            ));
            self.graph(&[], "scf.yield", &types);
            self.close(&results);
        }
    }
}
