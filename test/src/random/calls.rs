//! Functions and calls, with more arguments and results than fit in registers.

use super::Feature;
use super::types::{Ty, assigned, commas, parameters, typed};
use super::writer::Writer;

const MOST_ARGUMENTS: usize = 22;
const MOST_RESULTS: usize = 12;

/// A function that later ones may call.
#[derive(Clone)]
pub(super) struct Function {
    name: String,
    inputs: Vec<Ty>,
    results: Vec<Ty>,
    /// How often one of its statements may run in a call.
    trips: u32,
}

impl Writer {
    /// Programs whose statements take much code have fewer of them.
    fn thrift(&self) -> usize {
        1 + [Feature::Vectors, Feature::Wide, Feature::Nests]
            .into_iter()
            .filter(|&it| self.has(it))
            .count()
    }

    /// Writes a function. It returns no view, since that could be of its own stack.
    pub fn function(&mut self, number: usize) {
        let name = format!("@{}_f{number}", self.prefix);
        let (inputs, results) = (self.types(MOST_ARGUMENTS, true), self.types(MOST_RESULTS, false));
        let args = self.names(&inputs);
        let visibility = self.choose(&["", "private "]);
        let attributes = self.choose(&["", " attributes {no_inline}"]);
        self.line(format_args!(
            "func.func {visibility}{name}({}) -> ({}){attributes} {{",
            parameters(&args),
            commas(&results)
        ));
        (self.fuel, self.most_trips) = (self.choose(&[3, 15, 40]) / self.thrift(), 1);
        if self.one_in(4) {
            self.graph(&args, "func.return", &results);
        } else {
            self.nested(&args, 0, |this| {
                let free = this.one_in(3).then(|| this.local_buffer()).flatten();
                this.statements(30);
                let returned = this.pick_all(&results);
                free.into_iter().for_each(|free| this.line(free));
                format!("func.return {}", typed(&returned))
            });
        }
        self.line("}");
        self.functions.push(Function { name, inputs, results, trips: self.most_trips });
    }

    /// Writes the function that runs the program, and gives its name.
    pub fn entry(&mut self) -> String {
        let count = if self.has(Feature::Nests) { self.rng.usize(1..=3) } else { 0 };
        let nests = Vec::from_iter((0..count).map(|number| self.nest_program(number)));
        let name = format!("@{}", self.prefix);
        self.line(format_args!("func.func {name}() attributes {{no_inline}} {{"));
        (self.fuel, self.depth) = (self.choose(&[10, 40]) / self.thrift(), 1);
        nests.iter().for_each(|nest| self.line(format_args!("func.call {nest}() : () -> ()")));
        self.statements(20);
        for function in self.functions.clone() {
            self.call_to(&function);
        }
        self.observe_from(0);
        self.print_memory();
        self.line("func.return");
        self.depth = 0;
        self.line("}");
        name
    }

    pub fn call(&mut self) {
        let callee = self.rng.choice(&self.functions).cloned();
        if let Some(callee) = callee.filter(|callee| self.affords(callee.trips)) {
            self.repeated(callee.trips, |this| this.call_to(&callee));
        }
    }

    fn call_to(&mut self, Function { name, inputs, results, .. }: &Function) {
        let signature = format!("({}) -> ({})", commas(inputs), commas(results));
        let (arguments, results) = (commas(self.pick_all(inputs)), self.names(results));
        let mut call = format!("func.call {name}");
        if self.one_in(6) {
            let pointer = format!("%function{}", self.name(self.index).id);
            self.line(format_args!("{pointer} = func.constant {name} : {signature}"));
            call = format!("func.call_indirect {pointer}");
        }
        self.line(format_args!("{}{call}({arguments}) : {signature}", assigned(&results)));
        self.scope.extend(results);
    }
}
