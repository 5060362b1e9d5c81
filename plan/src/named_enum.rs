//! Enums whose variants have one explicit name for JSON, shaders and messages, so that renaming a variant changes no
//! output.

/// Defines a `Copy` enum from `Variant = "name"` entries, with serde, `get_name` and `Display` using those names.
macro_rules! define_named_enum {
    (
        $(#[$attribute:meta])*
        pub enum $enum_name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident $(($payload:ty))? = $name:literal,)*
        }
    ) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub enum $enum_name {
            $($(#[$variant_attribute])* #[serde(rename = $name)] $variant $(($payload))?,)*
        }

        impl $enum_name {
            /// Returns the variant's serialized name.
            pub fn get_name(self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name,)*
                }
            }
        }

        impl std::fmt::Display for $enum_name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                formatter.write_str(self.get_name())
            }
        }
    };
}

pub(crate) use define_named_enum;
