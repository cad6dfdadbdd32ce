//! The values that columns and recordings hold.

use clawfin_store::file::Stored;

/// Plain data, with the same bytes and the same hash on every target: numbers of a fixed width, `bool`, and
/// arrays and options of those. [`plain!`](crate::plain!) declares structs and enums of them.
#[diagnostic::on_unimplemented(
    note = "use `u32` or `u64` for `usize`, and `[f32; 2]` for a vector; declare your own structs and enums with the macro `plain!`"
)]
pub trait Plain: Stored + Copy + Send + Sync + 'static {
    /// Stands for the type in files, so that one type is never read as another. See [`type_code`].
    const CODE: u32;

    /// Gives `take` the words to hash. Values that differ give different words, except that all NaNs are one.
    fn words(self, take: &mut impl FnMut(u64));

    /// Whether the two are certainly the same, bit for bit. It only saves work, so `false` is always right.
    #[inline(always)]
    fn is_same(self, other: Self) -> bool {
        let _ = other;
        false
    }
}

macro_rules! plain_numbers {
    ($($type:ty: $number:ident => $bits:expr),*) => {$(
        impl Plain for $type {
            const CODE: u32 = type_code(stringify!($type), &[]);

            #[inline(always)]
            fn words(self, take: &mut impl FnMut(u64)) {
                let $number = self;
                take($bits);
            }

            #[inline(always)]
            fn is_same(self, other: Self) -> bool {
                self.to_le_bytes() == other.to_le_bytes()
            }
        }
    )*};
}

plain_numbers! {
    u8: number => number.into(),
    u16: number => number.into(),
    u32: number => number.into(),
    u64: number => number,
    i8: number => number as u64,
    i16: number => number as u64,
    i32: number => number as u64,
    i64: number => number as u64,
    // Processors differ in the bits of the NaNs that they make.
    f32: number => if number.is_nan() { u64::MAX } else { number.to_bits().into() },
    f64: number => if number.is_nan() { u64::MAX } else { number.to_bits() }
}

impl Plain for bool {
    const CODE: u32 = type_code("bool", &[]);

    #[inline(always)]
    fn words(self, take: &mut impl FnMut(u64)) {
        take(self.into());
    }

    #[inline(always)]
    fn is_same(self, other: Self) -> bool {
        self == other
    }
}

impl<T: Plain + Default, const N: usize> Plain for [T; N] {
    const CODE: u32 = type_code("array", &[T::CODE, N as u32]);

    #[inline(always)]
    fn words(self, take: &mut impl FnMut(u64)) {
        self.into_iter().for_each(|part| part.words(take));
    }

    #[inline(always)]
    fn is_same(self, other: Self) -> bool {
        self.into_iter().zip(other).all(|(a, b)| a.is_same(b))
    }
}

impl<T: Plain> Plain for Option<T> {
    const CODE: u32 = type_code("option", &[T::CODE]);

    #[inline(always)]
    fn words(self, take: &mut impl FnMut(u64)) {
        take(self.is_some().into());
        self.into_iter().for_each(|value| value.words(take));
    }
}

/// A [`Plain::CODE`]: FNV-1a over the bytes of `name`, and then over each of the `parts` as one step.
pub const fn type_code(name: &str, mut parts: &[u32]) -> u32 {
    const PRIME: u32 = 0x0100_0193;
    let (mut code, mut bytes) = (0x811c_9dc5_u32, name.as_bytes());
    while let [byte, rest @ ..] = bytes {
        code = (code ^ *byte as u32).wrapping_mul(PRIME);
        bytes = rest;
    }
    while let [part, rest @ ..] = parts {
        code = (code ^ *part).wrapping_mul(PRIME);
        parts = rest;
    }
    code
}

/// Declares structs and enums that are [`Plain`], for columns and recorded inputs. Fields are plain
/// themselves, and have names, except that a variant may have just one without. Saved values stay readable when you add variants or move them.
///
/// ```
/// clawfin_table::plain! {
///     #[derive(Clone, Copy, Default)]
///     enum Order {
///         #[default]
///         Hold,
///         Move { to: [f32; 2] },
///         Attack(u64),
///     }
///
///     #[derive(Clone, Copy)]
///     struct Command {
///         unit: u64,
///         order: Order,
///     }
/// }
/// ```
#[macro_export]
macro_rules! plain {
    () => {};
    (
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty),+ $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        $visibility struct $name {
            $($(#[$field_meta])* $field_visibility $field: $type),+
        }

        impl $crate::Stored for $name {
            fn write(self, file: &mut $crate::Writer) {
                $(file.put(self.$field);)+
            }

            fn read(file: &mut $crate::Reader<'_>) -> ::std::result::Result<Self, $crate::BadFile> {
                Ok(Self { $($field: file.get()?),+ })
            }
        }

        impl $crate::Plain for $name {
            const CODE: u32 = $crate::plain!(@code struct $($field: $type,)+);

            #[inline]
            fn words(self, take: &mut impl FnMut(u64)) {
                $($crate::Plain::words(self.$field, take);)+
            }
        }

        $crate::plain!($($rest)*);
    };
    (
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident {
            $(
                $(#[$variant_meta:meta])*
                $variant:ident $({ $($(#[$field_meta:meta])* $field:ident: $type:ty),* $(,)? })? $(($only:ty))?
                $(= $discriminant:expr)?
            ),+ $(,)?
        }
        $($rest:tt)*
    ) => {
        $(#[$meta])*
        $visibility enum $name {
            $($(#[$variant_meta])* $variant $({ $($(#[$field_meta])* $field: $type),* })? $(($only))? $(= $discriminant)?),+
        }

        impl $crate::Stored for $name {
            fn write(self, file: &mut $crate::Writer) {
                match self {
                    $(Self::$variant $({ $($field),* })? $(($crate::plain!(@name value $only)))? => {
                        file.put($crate::plain!(@code $variant $($($field: $type,)*)? $(value: $only,)?));
                        $($(file.put($field);)*)?
                        $(file.put::<$only>(value);)?
                    })+
                }
            }

            fn read(file: &mut $crate::Reader<'_>) -> ::std::result::Result<Self, $crate::BadFile> {
                let code: u32 = file.get()?;
                $(if code == $crate::plain!(@code $variant $($($field: $type,)*)? $(value: $only,)?) {
                    return Ok(Self::$variant $({ $($field: file.get()?),* })? $((file.get::<$only>()?))?);
                })+
                Err($crate::BadFile::new(concat!(
                    "from another version of the game: it has a variant that `", stringify!($name), "` lacks, or has with other fields"
                )))
            }
        }

        impl $crate::Plain for $name {
            const CODE: u32 = $crate::type_code("enum", &[]);

            #[inline]
            fn words(self, take: &mut impl FnMut(u64)) {
                match self {
                    $(Self::$variant $({ $($field),* })? $(($crate::plain!(@name value $only)))? => {
                        take($crate::plain!(@code $variant $($($field: $type,)*)? $(value: $only,)?).into());
                        $($($crate::Plain::words($field, take);)*)?
                        $(<$only as $crate::Plain>::words(value, take);)?
                    })+
                }
            }

            #[inline]
            fn is_same(self, other: Self) -> bool {
                false $(|| $crate::plain!(@same self other $variant $({ $($field)* })? $(($only))?))+
            }
        }

        $crate::plain!($($rest)*);
    };
    (@same $a:ident $b:ident $variant:ident) => {
        matches!(($a, $b), (Self::$variant, Self::$variant))
    };
    (@same $($with_fields:tt)*) => {
        false
    };
    (@code $name:ident $($field:ident: $type:ty,)*) => {
        const {
            $crate::type_code(
                stringify!($name),
                &[$($crate::type_code(stringify!($field), &[<$type as $crate::Plain>::CODE])),*],
            )
        }
    };
    (@name $name:ident $type:ty) => {
        $name
    };
    ($($other:tt)*) => {
        compile_error!("`plain!` takes structs with named fields, and enums whose variants have named fields or at most one other, with no generics");
    };
}
