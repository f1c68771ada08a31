//! Instructions on vectors. Most differ only in their mnemonic, which is then a keyword.

use ropt_ir::prelude::*;

use super::operands::*;

enum_attr! {
    /// How a register, or its low half, is divided into lanes.
    pub enum Lanes = "a64.lanes", Bare {
        Bytes = "_16b", Halves = "_8h", Words = "_4s", Doubles = "_2d",
        LowBytes = "_8b", LowHalves = "_4h", LowWords = "_2s",
    }
}

impl Lanes {
    /// The lanes of a whole register that have this many bits each.
    pub fn of_bits(bits: u32) -> Option<Self> {
        Self::from_bits([8, 16, 32, 64].iter().position(|&it| it == bits)? as u32)
    }

    /// The size of one lane.
    pub fn lane(self) -> Format {
        [Format::Byte, Format::Half, Format::Single, Format::Double][self as usize % 4]
    }

    /// The same lanes in the low half of a register, where that has more than one.
    pub fn low(self) -> Self {
        Self::from_bits(self.bits() + 4).unwrap_or(self)
    }
}

enum_attr! {
    /// What is done to the lanes of one vector.
    pub enum UnaryOp = "a64.unary_op", Bare {
        Neg = "neg", Abs = "abs", Mvn = "mvn", Cnt = "cnt", Clz = "clz",
        Rev16 = "rev16", Rev32 = "rev32", Rev64 = "rev64",
        Fneg = "fneg", Fabs = "fabs", Fsqrt = "fsqrt",
        Frintn = "frintn", Frinta = "frinta", Frintm = "frintm", Frintp = "frintp", Frintz = "frintz",
        Scvtf = "scvtf", Ucvtf = "ucvtf", Fcvtzs = "fcvtzs", Fcvtzu = "fcvtzu",
    }
}

enum_attr! {
    /// What is done to the lanes of two vectors.
    pub enum BinaryOp = "a64.binary_op", Bare {
        Add = "add", Sub = "sub", Mul = "mul", Addp = "addp",
        Smin = "smin", Smax = "smax", Umin = "umin", Umax = "umax",
        And = "and", Orr = "orr", Eor = "eor", Bic = "bic", Sshl = "sshl", Ushl = "ushl",
        Cmeq = "cmeq", Cmgt = "cmgt", Cmge = "cmge", Cmhi = "cmhi", Cmhs = "cmhs",
        Fadd = "fadd", Fsub = "fsub", Fmul = "fmul", Fdiv = "fdiv",
        Fmin = "fmin", Fmax = "fmax", Fminnm = "fminnm", Fmaxnm = "fmaxnm",
        Fcmeq = "fcmeq", Fcmgt = "fcmgt", Fcmge = "fcmge",
        Zip1 = "zip1", Zip2 = "zip2", Uzp1 = "uzp1", Uzp2 = "uzp2", Trn1 = "trn1", Trn2 = "trn2",
    }
}

enum_attr! {
    /// What combines two vectors with the old value of its result.
    pub enum TernaryOp = "a64.ternary_op", Bare {
        Mla = "mla", Mls = "mls", Fmla = "fmla", Fmls = "fmls", Bsl = "bsl", Bit = "bit",
    }
}

enum_attr! {
    /// A shift of all lanes by a constant.
    pub enum ShiftOp = "a64.shift_op", Bare { Shl = "shl", Sshr = "sshr", Ushr = "ushr" }
}

enum_attr! {
    /// What gives lanes of another width. One that ends in `2` reads the high half.
    pub enum ResizeOp = "a64.resize_op", Bare {
        Sxtl = "sxtl", Sxtl2 = "sxtl2", Uxtl = "uxtl", Uxtl2 = "uxtl2", Fcvtl = "fcvtl", Fcvtl2 = "fcvtl2",
        Xtn = "xtn", Fcvtn = "fcvtn", Uaddlp = "uaddlp",
    }
}

enum_attr! {
    /// A product of twice the width. One that ends in `2` reads the high halves.
    pub enum LongOp = "a64.long_op", Bare { Smull = "smull", Smull2 = "smull2", Umull = "umull", Umull2 = "umull2" }
}

enum_attr! {
    /// What combines all lanes of a vector.
    pub enum AcrossOp = "a64.across_op", Bare {
        Addv = "addv", Addp = "addp", Sminv = "sminv", Smaxv = "smaxv", Uminv = "uminv", Umaxv = "umaxv",
    }
}

crate::instructions! {
    dialect "a64", register_name;

    Unary(op: UnaryOp, l: Lanes, a: FPR) -> (d: FPR) "{op} {d}.{l}, {a}.{l}";
    Binary(op: BinaryOp, l: Lanes, a: FPR, b: FPR) -> (d: FPR) "{op} {d}.{l}, {a}.{l}, {b}.{l}";
    Ternary(op: TernaryOp, l: Lanes, a: FPR, b: FPR, old: FPR) -> (d: FPR = old) "{op} {d}.{l}, {a}.{l}, {b}.{l}";
    MulByLane(l: Lanes, f: Format, a: FPR, b: FPR, n: immediate) -> (d: FPR) "fmul {d}.{l}, {a}.{l}, {b}.{f}[{n}]";
    MulAddByLane(l: Lanes, f: Format, a: FPR, b: FPR, n: immediate, old: FPR) -> (d: FPR = old) "fmla {d}.{l}, {a}.{l}, {b}.{f}[{n}]";
    ShiftLanes(op: ShiftOp, l: Lanes, a: FPR, n: immediate) -> (d: FPR) "{op} {d}.{l}, {a}.{l}, #{n}";
    Resize(op: ResizeOp, to: Lanes, from: Lanes, a: FPR) -> (d: FPR) "{op} {d}.{to}, {a}.{from}";
    MulLong(op: LongOp, to: Lanes, from: Lanes, a: FPR, b: FPR) -> (d: FPR) "{op} {d}.{to}, {a}.{from}, {b}.{from}";
    Across(op: AcrossOp, l: Lanes, f: Format, a: FPR) -> (d: FPR(f)) "{op} {d}, {a}.{l}";

    /// Any byte in lanes of 8 bits, or bytes of all zeros or all ones in lanes of 64.
    SplatImm(l: Lanes, n: immediate) -> (d: FPR) "movi {d}.{l}, #{n}";
    SplatShifted(l: Lanes, n: immediate, at: immediate) -> (d: FPR) "movi {d}.{l}, #{n}, lsl #{at}";
    SplatInverted(l: Lanes, n: immediate, at: immediate) -> (d: FPR) "mvni {d}.{l}, #{n}, lsl #{at}";
    SplatFloatImm(l: Lanes, digits: immediate, exponent: immediate) -> (d: FPR) "fmov {d}.{l}, #{digits}e{exponent}";
    Splat(l: Lanes, w: Size, a: GPR(w)) -> (d: FPR) "dup {d}.{l}, {a}";
    SplatLane(l: Lanes, f: Format, a: FPR, n: immediate) -> (d: FPR) "dup {d}.{l}, {a}.{f}[{n}]";
    /// Its address is a bare register.
    LoadSplat(l: Lanes, m: address) -> (d: FPR) [reads] "ld1r {{{d}.{l}}}, [{m}]";

    GetLane(f: Format, w: Size, a: FPR, n: immediate) -> (d: GPR(w)) "umov {d}, {a}.{f}[{n}]";
    GetFloatLane(f: Format, a: FPR, n: immediate) -> (d: FPR(f)) "mov {d}, {a}.{f}[{n}]";
    SetLane(f: Format, w: Size, old: FPR, n: immediate, a: GPR(w)) -> (d: FPR = old) "mov {d}.{f}[{n}], {a}";
    CopyLane(f: Format, old: FPR, to: immediate, a: FPR, from: immediate) -> (d: FPR = old) "mov {d}.{f}[{to}], {a}.{f}[{from}]";
    /// The bytes of the two registers side by side, from byte `n` of the low one on.
    ShiftBytes(low: FPR, high: FPR, n: immediate) -> (d: FPR) "ext {d}.16b, {low}.16b, {high}.16b, #{n}";
    /// The bytes of `a` at `positions`. A position beyond 15 gives 0.
    LookUp(a: FPR, positions: FPR) -> (d: FPR) "tbl {d}.16b, {{{a}.16b}}, {positions}.16b";
    /// The same, except that such a position leaves the old byte.
    LookUpMore(a: FPR, positions: FPR, old: FPR) -> (d: FPR = old) "tbx {d}.16b, {{{a}.16b}}, {positions}.16b";
}
