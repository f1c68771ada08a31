//! The cases that move lanes: among registers, to and from memory, and through calls.

use super::*;

impl Vectors {
    pub(super) fn lanes(&mut self, row: Row) {
        let (lane, memory, last) = (row.1, row.memory(), row.0 - 1);
        let sub = if is_float(lane) { "subf" } else { "subi" };
        let scalar = format!("%s = memref.load %in[%b] : {memory}\n");
        let computed = format!(
            "%p = memref.load %in[%b] : {memory}\n%q = memref.load %in[%c] : {memory}\n%s = arith.{sub} %p, %q : {lane}\n"
        );
        let mut sources = vec![scalar, computed];
        for at in [0, 1, last] {
            sources.push(format!("%s = vector.extract %y[{at}] : {lane} from {row}\n"));
            sources.push(format!("%d = arith.{sub} %y, %z : {row}\n%s = vector.extract %d[{at}] : {lane} from {row}\n"));
        }
        for (number, source) in sources.iter().enumerate() {
            let (at, table) = ([1, 0, last][number % 3], self.input(row));
            self.add(row, format!("{source}%v = vector.broadcast %s : {lane} to {row}"));
            self.add(row, format!("{source}%v = vector.insert %s, %x[{at}] : {lane} into {row}"));
            let copy = format!(
                "{source}%u = arith.{sub} %s, %s : {lane}\n%v = arith.{sub} %x, %y : {row}"
            );
            self.add_from(
                table,
                row,
                row,
                &copy,
                &format!("memref.store %s, %out[%first] : {memory}"),
            );
        }
    }

    pub(super) fn memory(&mut self, row: Row) {
        let (memory, mask, bits, lane) = (row.memory(), row.mask(), row.of("i1"), row.1);
        let zero = row.splat("k", if is_float(lane) { "0.0" } else { "0" });
        let copy = format!("%v = vector.broadcast %x : {row} to {row}");
        for other in ["%x", "%k"] {
            self.add(row, format!("{mask}{zero}%v = vector.maskedload %in[%b], %t, {other} : {memory}, {bits}, {row} into {row}"));
        }
        let table = self.input(row);
        let store =
            format!("{mask}vector.maskedstore %out[%first], %t, %y : {memory}, {bits}, {row}");
        self.add_from(table.clone(), row, row, &copy, &store);
        for offsets in [row.of("i32"), row.of("i64")] {
            let count = row.0 as i64;
            let picks = offsets.splat(
                "at",
                format!("[{}]", list((0..count).map(|_| self.rng.i64(-count / 2..count / 2)))),
            );
            let setup = format!("{mask}{picks}%middle = arith.constant {} : index\n", count / 2);
            let types = format!("{memory}, {offsets}, {bits}, {row}");
            self.add(
                row,
                format!(
                    "{setup}%v = vector.gather %in[%middle] [%at], %t, %x : {types} into {row}"
                ),
            );
            let scatter = format!("{setup}vector.scatter %out[%middle] [%at], %t, %y : {types}");
            self.add_from(table.clone(), row, row, &copy, &scatter);
        }
        // Parts of a register.
        for count in [row.0 / 4, row.0 / 2, row.0 - 1].into_iter().filter(|&count| count > 0) {
            let (part, sub) = (Row(count, lane), if is_float(lane) { "subf" } else { "subi" });
            self.add(part, format!("%v = arith.{sub} %x, %y : {part}"));
        }
    }

    pub(super) fn shuffles(&mut self, row: Row) {
        let (n, block) = (row.0, 128 / width(row.1) as usize);
        let start = |at: usize| at - at % block;
        let patterns: &[&dyn Fn(usize) -> usize] = &[
            &|_| 0,
            &|_| n - 1,
            &|at| n - 1 - at,
            &|at| at ^ 1,
            &|at| at ^ (block / 2),
            &|at| at ^ (n / 2),
            &|at| (at + 1) % n,
            &|at| at + 1,
            &|at| at + n / 2,
            &|at| 2 * at,
            &|at| 2 * at + 1,
            &|at| at / 2,
            &|at| at / 2 + at % 2 * n,
            &|at| at / 2 + at % 2 * n + n / 2,
            &|at| at + at % 2 * n,
            &|at| at + at / 2 % 2 * n,
            &|at| at % (n / 2) + at / (n / 2) * n,
            &|at| if at == 1 { 2 * n - 1 } else { at },
            &|at| start(at) + at % block / 2 + at % 2 * n,
            &|at| start(at) + at % block / 2 + (1 - at % 2) * n + block / 2,
            &|at| start(at) + (at + 1) % block + (at % block + 1) / block * n,
            &|at| start(at) + 2 * at % block + 2 * (at % block) / block * n,
        ];
        let mut masks: Vec<Vec<i64>> =
            patterns.iter().map(|pattern| (0..n).map(|at| pattern(at) as i64).collect()).collect();
        // Random ones, of one source or two, that move runs of lanes within a reach.
        for (sources, reach) in [(1, block), (1, n), (2, 1), (2, block), (2, n)] {
            for run in [1, 1, 2, 4].into_iter().filter(|&run| run <= reach) {
                let pick = |at: usize| {
                    let from = at - at % reach
                        + self.rng.usize(..reach / run) * run
                        + self.rng.usize(..sources) * n;
                    (from..from + run).map(|from| from as i64)
                };
                masks.push((0..n).step_by(run).flat_map(pick).collect());
            }
        }
        for (number, mask) in masks.into_iter().enumerate() {
            let zero = row.splat("k", if is_float(row.1) { "0.0" } else { "0" });
            let second = if number % 7 == 6 { "%k" } else { "%y" };
            self.add(
                row,
                format!("{zero}%v = vector.shuffle %x, {second} [{}] : {row}, {row}", list(mask)),
            );
        }
    }

    /// More vectors than there are registers, as arguments and across calls.
    pub(super) fn calls(&mut self) {
        let (row, count) = (self.row("i32"), 20);
        let (names, types) =
            (|stem| list((0..count).map(move |at| format!("%{stem}{at}"))), list(vec![row; count]));
        let fold = |stem: &str, first: &str| {
            let step = |at| {
                format!(
                    "%m{at} = arith.addi %s{at}, %s{at} : {row}\n%s{} = arith.subi %m{at}, %{stem}{at} : {row}\n",
                    at + 1
                )
            };
            format!(
                "%s0 = arith.addi {first} : {row}\n{}",
                (0..count).map(step).collect::<String>()
            )
        };
        let arguments = list((0..count).map(|at| format!("%p{at}: {row}")));
        let callee = format!(
            "func.func private @many({arguments}) -> ({row}, {row}) attributes {{no_inline}} {{\n{}return %s{count}, %p3 : {row}, {row}\n}}\n",
            fold("p", "%p0, %p1")
        );
        self.shared.insert("many".into(), callee);
        let make = |at| {
            row.splat(&format!("k{at}"), 2 * at + 3)
                + &format!("%n{at} = arith.muli %x, %k{at} : {row}\n")
        };
        let call =
            format!("%e, %f = func.call @many({}) : ({types}) -> ({row}, {row})\n", names("n"));
        let body = (0..count).map(make).collect::<String>() + &call + &fold("n", "%e, %f");
        self.add(row, body + &format!("%v = arith.xori %s{count}, %y : {row}"));
    }
}
