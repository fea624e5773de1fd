//! The machinery behind the table of codes.

use std::{borrow::Cow, fmt};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Error, Failure};

/// The stable, kebab-case name of a kind of failure. Compare it with a constant, such as `Code::UnknownField`.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Code(Cow<'static, str>);

/// One row of the table.
#[derive(Debug, Serialize)]
pub struct CodeInfo {
    /// The code.
    pub code: &'static str,
    /// When it happens.
    pub doc: &'static str,
    /// What was expected. `{name}` stands for a field of the detail.
    pub expected: &'static str,
    /// What to do, likewise.
    pub hint: &'static str,
    /// The fields of its detail.
    pub detail: &'static [DetailInfo],
}

/// One field of a code's detail.
#[derive(Debug, Serialize)]
pub struct DetailInfo {
    /// Its key.
    pub name: &'static str,
    /// Its type, as Rust writes it.
    pub ty: &'static str,
}

impl Code {
    pub(super) const fn new(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// The code as JSON has it.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The one body behind every row, which keeps each row's own code small.
#[cold]
pub(super) fn raise(code: Code, expected: fmt::Arguments, hint: fmt::Arguments, detail: &[(&str, Value)]) -> Error {
    let detail = detail.iter().map(|(key, value)| ((*key).to_owned(), value.clone())).collect();
    Error(Box::new(Failure { code, expected: expected.to_string(), hint: hint.to_string(), detail, cause: None }))
}

/// Declares a section of the table. Each row yields a struct that converts into an [`Error`], a constant on
/// [`Code`], and an entry in the section's `ROWS`.
macro_rules! section {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident = $code:literal { $($field:ident: $ty:ty),* $(,)? }
        expected $expected:literal
        hint $hint:literal;
    )*) => {
        $(
            $(#[doc = $doc])+
            #[allow(missing_docs)]
            pub struct $name { $(pub $field: $ty),* }

            impl From<$name> for $crate::Error {
                #[cold]
                fn from($name { $($field),* }: $name) -> Self {
                    let detail = [$((stringify!($field), $crate::json!($field))),*];
                    let code = $crate::Code::$name;
                    $crate::error::table::raise(code, format_args!($expected), format_args!($hint), &detail)
                }
            }

            #[allow(non_upper_case_globals)]
            impl $crate::Code {
                $(#[doc = $doc])+
                pub const $name: Self = Self::new($code);
            }
        )*

        pub(super) const ROWS: &[$crate::CodeInfo] = &[$($crate::CodeInfo {
            code: $code,
            doc: concat!($($doc),+),
            expected: $expected,
            hint: $hint,
            detail: &[$($crate::DetailInfo { name: stringify!($field), ty: stringify!($ty) }),*],
        }),*];
    };
}
pub(super) use section;
