//! Matching the names that people type.

/// A word that names none of the choices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{name}` is not one of: {choices}")]
pub struct UnknownName {
    name: String,
    choices: String,
}

/// Whether two names are the same, whatever their letter case and the spaces around them.
pub(crate) fn is_named(name: &str, wanted: &str) -> bool {
    name.trim().to_lowercase() == wanted.trim().to_lowercase()
}

/// The choice that [is named](is_named) so, where `_` or a space may stand for `-`.
pub(crate) fn by_name<'a, T>(
    name: &str,
    choices: &'a [T],
    name_of: impl Fn(&T) -> &'static str,
) -> Result<&'a T, UnknownName> {
    let wanted = name.trim().replace(['_', ' '], "-");
    choices.iter().find(|choice| is_named(name_of(choice), &wanted)).ok_or_else(|| UnknownName {
        name: name.to_owned(),
        choices: choices.iter().map(name_of).collect::<Vec<_>>().join(", "),
    })
}
