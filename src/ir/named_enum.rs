//! A macro that declares an enum whose variants each have a name in text.

/// Declares a public enum without fields, and a method `name` that gives each variant's name.
///
/// ```text
/// named_enum! {
///     enum Compare {
///         Eq = "eq",
///         Ne = "ne",
///     }
/// }
/// ```
///
/// The enum also gets a constant, `ALL`, that lists its variants. For most enums only the parser of
/// IR text needs that list, so it exists only in tests. Write `listed enum` to have it always.
macro_rules! named_enum {
    ($(#[$meta:meta])* enum $type:ident { $($variants:tt)* }) => {
        named_enum! { @list_if [test] $(#[$meta])* $type { $($variants)* } }
    };
    ($(#[$meta:meta])* listed enum $type:ident { $($variants:tt)* }) => {
        named_enum! { @list_if [true] $(#[$meta])* $type { $($variants)* } }
    };
    // The two rules above expand to this one. `$condition` is the `cfg` under which `ALL` exists.
    (
        @list_if [$condition:tt]
        $(#[$meta:meta])* $type:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $type {
            $($(#[$variant_meta])* $variant,)*
        }

        impl $type {
            #[cfg($condition)]
            pub const ALL: &[$type] = &[$($type::$variant,)*];

            pub fn name(self) -> &'static str {
                match self {
                    $($type::$variant => $name,)*
                }
            }
        }
    };
}

pub(super) use named_enum;
