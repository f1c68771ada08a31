//! The cases again on lengths that fill no register, and those that only the shared legalizer tells apart.

use super::{INTEGERS, LANES, Row, Vectors, list};
use crate::cases::{is_float, width};

/// For each of [`LANES`], a length that ends inside a register, on some CPUs inside the first.
const LENGTHS: [usize; 6] = [35, 7, 13, 3, 3, 5];

impl Vectors {
    pub fn of_odd_lengths() -> Self {
        let mut all = Self::with_lengths(LENGTHS);
        for &lane in LANES {
            let row = all.row(lane);
            all.positions(row);
            all.rearrangements(row);
            all.known_masks(row);
            for count in [1, 2, 19] {
                let (part, kind) =
                    (Row(count, lane), if is_float(lane) { "minimumf" } else { "minui" });
                ["add", kind].into_iter().for_each(|kind| all.reduction(part, kind));
            }
        }
        INTEGERS.iter().for_each(|lane| all.divisions(all.row(lane)));
        [Row(5, "i32"), Row(24, "i8"), Row(16, "i64")].into_iter().for_each(|row| all.masks(row));
        for odd in ["i1", "i4", "i24", "i72"] {
            all.odd_lanes(Row(6, "i32"), odd);
        }
        all
    }

    fn positions(&mut self, row: Row) {
        let lane = row.1;
        let setup = format!(
            "%n = arith.constant {} : index\n%i = arith.remui %a, %n : index\n%j = arith.remui %b, %n : index
             %s = vector.extract %y[%i] : {lane} from {row}\n",
            row.0
        );
        self.add(row, format!("{setup}%v = vector.insert %s, %x[%j] : {lane} into {row}"));
    }

    fn rearrangements(&mut self, row: Row) {
        for count in [1, 2, row.0, 2 * row.0 + 1] {
            let (mask, to) =
                (list((0..count).map(|_| self.rng.usize(..2 * row.0))), Row(count, row.1));
            self.add_as(row, to, &format!("%v = vector.shuffle %x, %y [{mask}] : {row}, {row}"));
        }
        let bytes = Row(row.0 * width(row.1) as usize / 8, "i8");
        self.add_as(bytes, row, &format!("%v = vector.bitcast %x : {bytes} to {row}"));
    }

    fn known_masks(&mut self, row: Row) {
        let (memory, bits) = (row.memory(), row.of("i1"));
        let patterns: [&dyn Fn(usize) -> bool; 4] =
            [&|_| false, &|_| true, &|at| at < row.0 / 2 + 1, &|at| at % 3 != 0];
        for pattern in patterns {
            let (mask, table) =
                (bits.splat("t", format!("[{}]", list((0..row.0).map(pattern)))), self.input(row));
            let load = format!(
                "{mask}%v = vector.maskedload %in[%b], %t, %x : {memory}, {bits}, {row} into {row}"
            );
            self.add(row, load);
            let store =
                format!("vector.maskedstore %out[%first], %t, %z : {memory}, {bits}, {row}");
            self.add_from(
                table,
                row,
                row,
                &format!("{mask}%v = arith.select %t, %x, %y : {bits}, {row}"),
                &store,
            );
        }
    }

    /// A padding lane of a divisor may be zero.
    fn divisions(&mut self, row: Row) {
        for op in ["divui", "divsi", "remui", "remsi", "floordivsi"] {
            for divisor in [7, 8, -10] {
                self.add(row, row.splat("k", divisor) + &format!("%v = arith.{op} %x, %k : {row}"));
            }
            let safe = row.splat("k", 2)
                + &format!("%h = arith.shrui %y, %k : {row}\n%d = arith.ori %h, %k : {row}\n");
            self.add(row, safe + &format!("%v = arith.{op} %x, %d : {row}"));
        }
    }

    /// Masks as data, and masks that were made for lanes of another width.
    fn masks(&mut self, row: Row) {
        let (bits, other, count) = (row.of("i1"), row.of("i16"), row.0);
        let resize = if width(row.1) > 16 { "trunci" } else { "extsi" };
        let setup = format!(
            "{}%p = arith.{resize} %x : {row} to {other}\n%q = arith.{resize} %y : {row} to {other}
             %u = arith.cmpi ugt, %p, %q : {other}\n%n = arith.constant {count} : index\n%i = arith.remui %a, %n : index\n",
            row.mask()
        );
        let picks = list((0..count).map(|_| self.rng.usize(..2 * count)));
        let (packed, cell) = (format!("vector<1xi{count}>"), format!("memref<{bits}>"));
        let mut ways = vec![
            format!("%w = vector.shuffle %t, %u [{picks}] : {bits}, {bits}"),
            format!("%w = arith.cmpi slt, %t, %u : {bits}"),
            format!("%f = arith.trunci %x : {row} to {bits}\n%w = arith.select %f, %t, %u : {bits}, {bits}"),
            format!("%f = vector.extract %t[%i] : i1 from {bits}\n%w = vector.insert %f, %u[2] : i1 into {bits}"),
            format!("%f = vector.extract %t[1] : i1 from {bits}\n%w = vector.insert %f, %u[%i] : i1 into {bits}"),
            format!("%f = vector.reduction <xor>, %u : {bits} into i1\n%w = arith.select %f, %t, %u : {bits}"),
            format!(
                "%f = vector.bitcast %t : {bits} to {packed}\n%g = arith.muli %f, %f : {packed}
                 %w = vector.bitcast %g : {packed} to {bits}"
            ),
            format!(
                "%m = memref.alloca() : {cell}\nmemref.store %u, %m[] : {cell}\n%w = memref.load %m[] : {cell}"
            ),
            format!(
                "%one = arith.constant 1 : index\n%w = scf.for %k = %first to %i step %one iter_args(%m = %t) -> {bits} {{
                 %f = arith.xori %m, %u : {bits}\nscf.yield %f : {bits}\n}}"
            ),
        ];
        ways.extend(["addi", "muli", "minsi"].map(|op| format!("%w = arith.{op} %u, %t : {bits}")));
        for way in ways {
            self.add(row, format!("{setup}{way}\n%v = arith.extui %w : {bits} to {row}"));
        }
    }

    fn odd_lanes(&mut self, row: Row, lane: &'static str) {
        let (odd, cell) = (row.of(lane), format!("memref<{}>", row.of(lane)));
        let (there, back) = if lane == "i72" { ("extsi", "trunci") } else { ("trunci", "extsi") };
        let body = format!(
            "%p = arith.{there} %x : {row} to {odd}\n%q = arith.{there} %y : {row} to {odd}\n%s = arith.muli %p, %q : {odd}
             %m = memref.alloca() : {cell}\nmemref.store %s, %m[] : {cell}\n%l = memref.load %m[] : {cell}
             %t = arith.maxsi %l, %p : {odd}\n%v = arith.{back} %t : {odd} to {row}"
        );
        self.add(row, body);
    }
}
