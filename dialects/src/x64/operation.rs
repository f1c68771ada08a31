//! The mnemonics of the instructions on vector registers, without the `v` of their VEX forms.

use ropt_ir::prelude::*;

use super::Span;

enum_attr! {
    /// What an instruction on vector registers does.
    pub enum Operation = "x64.operation", Bare {
        Addss = "addss", Subss = "subss", Mulss = "mulss", Divss = "divss", Minss = "minss", Maxss = "maxss", Cmpss = "cmpss",
        Addsd = "addsd", Subsd = "subsd", Mulsd = "mulsd", Divsd = "divsd", Minsd = "minsd", Maxsd = "maxsd", Cmpsd = "cmpsd",
        Addps = "addps", Subps = "subps", Mulps = "mulps", Divps = "divps", Minps = "minps", Maxps = "maxps", Cmpps = "cmpps",
        Addpd = "addpd", Subpd = "subpd", Mulpd = "mulpd", Divpd = "divpd", Minpd = "minpd", Maxpd = "maxpd", Cmppd = "cmppd",
        Sqrtps = "sqrtps", Sqrtpd = "sqrtpd", Roundps = "roundps", Roundpd = "roundpd", Rndscaleps = "rndscaleps", Rndscalepd = "rndscalepd",

        Andps = "andps", Andnps = "andnps", Orps = "orps", Xorps = "xorps",
        Pand = "pand", Pandn = "pandn", Por = "por", Pxor = "pxor",
        Pandq = "pandq", Pandnq = "pandnq", Porq = "porq", Pxorq = "pxorq",

        Paddb = "paddb", Paddw = "paddw", Paddd = "paddd", Paddq = "paddq",
        Psubb = "psubb", Psubw = "psubw", Psubd = "psubd", Psubq = "psubq",
        Pminsb = "pminsb", Pminsw = "pminsw", Pminsd = "pminsd", Pminsq = "pminsq",
        Pmaxsb = "pmaxsb", Pmaxsw = "pmaxsw", Pmaxsd = "pmaxsd", Pmaxsq = "pmaxsq",
        Pminub = "pminub", Pminuw = "pminuw", Pminud = "pminud", Pminuq = "pminuq",
        Pmaxub = "pmaxub", Pmaxuw = "pmaxuw", Pmaxud = "pmaxud", Pmaxuq = "pmaxuq",
        Pabsb = "pabsb", Pabsw = "pabsw", Pabsd = "pabsd", Pabsq = "pabsq",
        Pmullw = "pmullw", Pmulld = "pmulld", Pmullq = "pmullq", Pmulhw = "pmulhw", Pmulhuw = "pmulhuw",
        Pmuldq = "pmuldq", Pmuludq = "pmuludq", Pmaddwd = "pmaddwd", Pmaddubsw = "pmaddubsw", Psadbw = "psadbw",
        Plzcntd = "plzcntd", Plzcntq = "plzcntq",

        Psllw = "psllw", Pslld = "pslld", Psllq = "psllq", Psllvw = "psllvw", Psllvd = "psllvd", Psllvq = "psllvq",
        Psrlw = "psrlw", Psrld = "psrld", Psrlq = "psrlq", Psrlvw = "psrlvw", Psrlvd = "psrlvd", Psrlvq = "psrlvq",
        Psraw = "psraw", Psrad = "psrad", Psraq = "psraq", Psravw = "psravw", Psravd = "psravd", Psravq = "psravq",
        Psrldq = "psrldq",

        Pcmpeqb = "pcmpeqb", Pcmpeqw = "pcmpeqw", Pcmpeqd = "pcmpeqd", Pcmpeqq = "pcmpeqq",
        Pcmpgtb = "pcmpgtb", Pcmpgtw = "pcmpgtw", Pcmpgtd = "pcmpgtd", Pcmpgtq = "pcmpgtq",
        Pcmpb = "pcmpb", Pcmpw = "pcmpw", Pcmpd = "pcmpd", Pcmpq = "pcmpq",
        Pcmpub = "pcmpub", Pcmpuw = "pcmpuw", Pcmpud = "pcmpud", Pcmpuq = "pcmpuq",
        Pblendvb = "pblendvb", Blendvps = "blendvps", Blendvpd = "blendvpd",
        Pmovmskb = "pmovmskb", Movmskps = "movmskps", Movmskpd = "movmskpd",

        Pmovsxbw = "pmovsxbw", Pmovsxbd = "pmovsxbd", Pmovsxbq = "pmovsxbq", Pmovsxwd = "pmovsxwd", Pmovsxwq = "pmovsxwq", Pmovsxdq = "pmovsxdq",
        Pmovzxbw = "pmovzxbw", Pmovzxbd = "pmovzxbd", Pmovzxbq = "pmovzxbq", Pmovzxwd = "pmovzxwd", Pmovzxwq = "pmovzxwq", Pmovzxdq = "pmovzxdq",
        Packsswb = "packsswb", Packssdw = "packssdw", Packuswb = "packuswb", Packusdw = "packusdw",
        Cvtdq2ps = "cvtdq2ps", Cvtudq2ps = "cvtudq2ps", Cvtqq2pd = "cvtqq2pd", Cvtuqq2pd = "cvtuqq2pd",
        Cvttps2dq = "cvttps2dq", Cvttps2udq = "cvttps2udq", Cvttpd2qq = "cvttpd2qq", Cvttpd2uqq = "cvttpd2uqq",
        Cvtps2pd = "cvtps2pd", Cvtdq2pd = "cvtdq2pd", Cvtpd2ps = "cvtpd2ps", Cvttpd2dq = "cvttpd2dq",
        Cvtph2ps = "cvtph2ps", Cvtps2ph = "cvtps2ph",

        Pbroadcastb = "pbroadcastb", Pbroadcastw = "pbroadcastw", Broadcastss = "broadcastss", Broadcastsd = "broadcastsd", Movddup = "movddup",
        Punpcklbw = "punpcklbw", Punpcklwd = "punpcklwd", Punpckldq = "punpckldq",
        Punpckhbw = "punpckhbw", Punpckhwd = "punpckhwd", Punpckhdq = "punpckhdq",
        Pshufb = "pshufb", Pshufd = "pshufd", Shufps = "shufps", Shufpd = "shufpd", Palignr = "palignr",
        Pblendw = "pblendw", Blendps = "blendps", Insertps = "insertps",
        Permw = "permw", Permd = "permd", Permq = "permq", Perm2f128 = "perm2f128",
        Extractf128 = "extractf128", Extractf64x4 = "extractf64x4", Insertf128 = "insertf128", Insertf64x4 = "insertf64x4",
    }
}

#[rustfmt::skip]
impl Operation {
    /// The one that does the same at a span. EVEX has other names for some.
    pub fn at(self, span: Span) -> Self {
        use Operation::*;
        match self {
            _ if span != Span::Zmm => self,
            Pand => Pandq, Pandn => Pandnq, Por => Porq, Pxor => Pxorq,
            Roundps => Rndscaleps, Roundpd => Rndscalepd,
            Extractf128 => Extractf64x4, Insertf128 => Insertf64x4,
            _ => self,
        }
    }

    /// Whether its two operands may change places.
    pub fn commutes(self) -> bool {
        use Operation::*;
        matches!(
            self,
            Addss | Addsd | Addps | Addpd | Mulss | Mulsd | Mulps | Mulpd
                | Andps | Orps | Xorps | Pand | Por | Pxor | Pandq | Porq | Pxorq
                | Paddb | Paddw | Paddd | Paddq | Pcmpeqb | Pcmpeqw | Pcmpeqd | Pcmpeqq
                | Pminsb | Pminsw | Pminsd | Pminsq | Pmaxsb | Pmaxsw | Pmaxsd | Pmaxsq
                | Pminub | Pminuw | Pminud | Pminuq | Pmaxub | Pmaxuw | Pmaxud | Pmaxuq
                | Pmullw | Pmulld | Pmullq | Pmulhw | Pmulhuw | Pmuldq | Pmuludq | Pmaddwd
        )
    }

    /// The bytes that it reads of a last operand in memory, if that means the same as one in a register.
    pub fn bytes_read(self, result: Span) -> Option<i64> {
        use Operation::*;
        Some(match self {
            Insertps | Cvtpd2ps | Cvttpd2dq => return None,
            Pbroadcastb => 1,
            Pbroadcastw => 2,
            Addss | Subss | Mulss | Divss | Minss | Maxss | Cmpss | Broadcastss => 4,
            Addsd | Subsd | Mulsd | Divsd | Minsd | Maxsd | Cmpsd | Broadcastsd => 8,
            Movddup if result == Span::Xmm => 8,
            Pmovsxbq | Pmovzxbq => result.bytes() / 8,
            Pmovsxbd | Pmovzxbd | Pmovsxwq | Pmovzxwq => result.bytes() / 4,
            Pmovsxbw | Pmovzxbw | Pmovsxwd | Pmovzxwd | Pmovsxdq | Pmovzxdq
                | Cvtps2pd | Cvtdq2pd | Cvtph2ps => result.bytes() / 2,
            _ => result.bytes(),
        })
    }
}

enum_attr! {
    /// The signs of the product and the addend of a fused multiplication and addition.
    pub enum Fusion = "x64.fusion", Bare { Add = "fmadd", Sub = "fmsub", NegatedAdd = "fnmadd" }
}

enum_attr! {
    /// One float or a vector of them, as a suffix.
    pub enum Floats = "x64.floats", Bare { Single = "ss", Double = "sd", Singles = "ps", Doubles = "pd" }
}

enum_attr! {
    /// The size of a lane, as a suffix.
    pub enum LaneSize = "x64.lane", Bare { Byte = "b", Word = "w", Dword = "d", Qword = "q" }
}

enum_attr! {
    /// How two mask registers are combined.
    pub enum Logic = "x64.logic", Bare { And = "and", Or = "or", Xor = "xor" }
}

impl Floats {
    /// The one of four that is for this case.
    pub fn pick<T: Copy>(self, choices: [T; 4]) -> T {
        choices[self as usize]
    }

    /// The size of each float.
    pub fn lane(self) -> LaneSize {
        self.pick([LaneSize::Dword, LaneSize::Qword, LaneSize::Dword, LaneSize::Qword])
    }
}

impl LaneSize {
    /// All, from the smallest.
    pub const ALL: [Self; 4] = [Self::Byte, Self::Word, Self::Dword, Self::Qword];

    /// The one of the choices that is for this size. The last is for 8 bytes.
    pub fn pick<T: Copy, const N: usize>(self, choices: [T; N]) -> T {
        choices[(self as usize + N).saturating_sub(4)]
    }

    /// Its bytes.
    pub const fn bytes(self) -> i64 {
        1 << self as u32
    }

    /// Its bits.
    pub const fn width(self) -> i64 {
        8 * self.bytes()
    }
}
