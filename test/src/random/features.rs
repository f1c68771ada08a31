//! What programs may hold beyond the usual scalars, control flow, calls and views.

use std::str::FromStr;

use fastrand::Rng;

use super::types::{BOOL, Scalar, Shape};

/// A group of types or ops that can be turned on alone.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Feature {
    /// Integers of 2 to 63 bits that fill no register.
    Odd,
    /// Integers of 65 to 1,024 bits.
    Wide,
    /// `f16` and `bf16`.
    Halves,
    /// Vectors of up to three dimensions, and the `vector` dialect.
    Vectors,
    /// Overflow and `exact` flags, which hold or whose poison is never seen.
    Flags,
    /// Address spaces.
    Spaces,
    /// Loop nests over arrays, with dependences, reductions and overlap.
    Nests,
}

impl Feature {
    /// All of them.
    pub const ALL: [Feature; 7] = [
        Self::Odd,
        Self::Wide,
        Self::Halves,
        Self::Vectors,
        Self::Flags,
        Self::Spaces,
        Self::Nests,
    ];

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The types that it adds to one program.
    fn scalars(self, rng: &mut Rng) -> Vec<Scalar> {
        const WIDE: [u32; 12] = [65, 96, 127, 128, 128, 128, 129, 192, 200, 256, 513, 1024];
        match self {
            Self::Odd => (0..rng.u8(1..=2))
                .map(|_| Scalar::Int(rng.u32(2..64) >> rng.u8(..2).min(u8::from(rng.bool()))))
                .collect(),
            Self::Wide => vec![Scalar::Int(WIDE[rng.usize(..WIDE.len())])],
            Self::Halves => [&[Scalar::F16][..], &[Scalar::BF16], &[Scalar::F16, Scalar::BF16]]
                [rng.usize(..3)]
            .into(),
            _ => Vec::new(),
        }
    }
}

impl FromStr for Feature {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let unknown = || {
            format!("there is no feature `{name}`, only {}", Self::ALL.map(Self::name).join(", "))
        };
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or_else(unknown)
    }
}

/// What one program is made of. With few types and shapes, values meet each other, and those of one class
/// crowd each other out of the registers.
#[derive(Clone)]
pub(super) struct Palette {
    pub features: Vec<Feature>,
    /// They always include `index` and `i1`.
    pub scalars: Vec<Scalar>,
    pub shapes: Vec<Shape>,
    /// That of the globals comes first.
    pub spaces: Vec<u8>,
}

impl Palette {
    /// Has one of the features, and each other by chance.
    pub fn new(rng: &mut Rng, allowed: &[Feature], index: Scalar) -> Self {
        let certain = rng.choice(allowed).copied();
        let features: Vec<Feature> =
            allowed.iter().copied().filter(|&it| Some(it) == certain || rng.u8(..4) == 0).collect();
        let mut usual =
            [&[8, 16, 32, 32, 64].map(Scalar::Int)[..], &[Scalar::F32, Scalar::F32, Scalar::F64]]
                .concat();
        rng.shuffle(&mut usual);
        usual.truncate(rng.usize(1..=5));
        let mut scalars = vec![index, BOOL];
        for scalar in features.iter().flat_map(|it| it.scalars(rng)).chain(usual) {
            scalars.extend(Some(scalar).filter(|it| !scalars.contains(it)));
        }
        let shapes = (0..rng.u8(1..=2))
            .map(|_| shape(rng))
            .filter(|_| features.contains(&Feature::Vectors))
            .collect();
        let spaces = match features.contains(&Feature::Spaces) {
            true => vec![rng.u8(..=3), 0, rng.u8(1..)],
            false => vec![0],
        };
        Self { features, scalars, shapes, spaces }
    }
}

fn shape(rng: &mut Rng) -> Shape {
    match rng.u8(..16) {
        0 => Shape::new(&[]),
        1..=6 => Shape::new(&[[2, 4, 4, 8, 8, 16, 16, 32, 64][rng.usize(..9)]]),
        7..=9 => Shape::new(&[[1, 3, 3, 5, 6, 7, 9, 12, 17, 24][rng.usize(..10)]]),
        10..=14 => Shape::new(&[rng.usize(1..=4), [1, 2, 3, 4, 4, 5, 8][rng.usize(..7)]]),
        _ => Shape::new(&[rng.usize(1..=2), rng.usize(1..=3), rng.usize(1..=4)]),
    }
}
