//! The float formats that MLIR has types for.

macro_rules! float_formats {
    ($($variant:ident $name:literal $width:literal,)*) => {
        /// The encoding of a float type.
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum FloatFormat {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl FloatFormat {
            /// Every format.
            pub const ALL: &[FloatFormat] = &[$(Self::$variant),*];

            /// The name of its type.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The format whose type has that name.
            pub fn named(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$variant),)* _ => None }
            }

            /// Its size in bits.
            pub const fn width(self) -> u32 {
                match self { $(Self::$variant => $width,)* }
            }
        }
    };
}

float_formats! {
    F4E2M1FN "f4E2M1FN" 4,
    F6E2M3FN "f6E2M3FN" 6,
    F6E3M2FN "f6E3M2FN" 6,
    F8E3M4 "f8E3M4" 8,
    F8E4M3 "f8E4M3" 8,
    F8E4M3FN "f8E4M3FN" 8,
    F8E4M3FNUZ "f8E4M3FNUZ" 8,
    F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8,
    F8E5M2 "f8E5M2" 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 8,
    F8E8M0FNU "f8E8M0FNU" 8,
    BF16 "bf16" 16,
    F16 "f16" 16,
    TF32 "tf32" 19,
    F32 "f32" 32,
    F64 "f64" 64,
    F80 "f80" 80,
    F128 "f128" 128,
}
