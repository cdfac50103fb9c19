//! How an axis's values are read from text and written back.

use crate::names::Named;

/// What an axis holds: text both ways.
pub trait AxisValue: Sized + Clone + PartialEq + std::fmt::Display {
    fn read(text: &str) -> Result<Self, String>;

    /// The values that a wildcard can match.
    fn all() -> Vec<Self> {
        Vec::new()
    }

    /// With lengths in blocks turned into texels.
    fn in_texels(self, _block: [u32; 2]) -> Self {
        self
    }
}

impl<T: Named + PartialEq + std::fmt::Display> AxisValue for T {
    fn read(text: &str) -> Result<Self, String> {
        crate::names::parse(text)
    }

    fn all() -> Vec<Self> {
        T::ALL.to_vec()
    }
}

/// A layout or type. Left out, it is the one that the format needs no conversion from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OrNative<T>(pub Option<T>);

impl<T: AxisValue> AxisValue for OrNative<T> {
    fn read(text: &str) -> Result<Self, String> {
        if text.trim().eq_ignore_ascii_case("native") { Ok(Self(None)) } else { T::read(text).map(Some).map(Self) }
    }

    fn all() -> Vec<Self> {
        T::all().into_iter().map(Some).chain([None]).map(Self).collect()
    }
}

impl<T: std::fmt::Display> std::fmt::Display for OrNative<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.0 {
            Some(value) => value.fmt(f),
            None => f.write_str("native"),
        }
    }
}

/// A suite's name: lower-case letters, digits, `-` and `_`, so that an id needs no quoting.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SuiteName(std::sync::Arc<str>);

impl AxisValue for SuiteName {
    fn read(text: &str) -> Result<Self, String> {
        let name = text.trim().to_ascii_lowercase();
        let plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        match plain && name.starts_with(|first: char| first.is_ascii_alphanumeric()) && name.len() <= 64 {
            true => Ok(Self(name.into())),
            false => Err(format!("`{text}` cannot name a suite: use up to 64 letters, digits, `-` and `_`")),
        }
    }
}

impl std::ops::Deref for SuiteName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl std::fmt::Display for SuiteName {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.pad(self)
    }
}
