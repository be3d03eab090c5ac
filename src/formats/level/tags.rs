//! The class and the properties of a tile, an object or a layer.

use std::collections::BTreeSet;

use super::Verdict;

/// Names are cut off after so many characters.
pub(in crate::formats) fn shortened(name: &str) -> String {
    name.trim().chars().take(200).collect()
}

#[derive(Clone, Debug, Default)]
pub(in crate::formats) struct Tags {
    /// The class, the properties that are true, and every `property=value`, in lower case.
    pub names: BTreeSet<String>,
    pub verdict: Verdict,
}

impl Tags {
    pub fn add_name(&mut self, name: &str) {
        if !name.trim().is_empty() {
            self.names.insert(shortened(name).to_lowercase());
            self.add_verdict(Verdict::of_name(name));
        }
    }

    pub fn add_property(&mut self, name: &str, value: &str) {
        self.names.insert(format!("{}={}", shortened(name), shortened(value)).to_lowercase());
        self.names
            .extend(value.eq_ignore_ascii_case("true").then(|| shortened(name).to_lowercase()));
        self.add_verdict(Verdict::of_property(name, value));
    }

    pub fn merge(&mut self, other: Self) {
        self.names.extend(other.names);
        self.add_verdict(other.verdict);
    }

    fn add_verdict(&mut self, verdict: Verdict) {
        self.verdict = match (self.verdict, verdict) {
            (Verdict::Open, Verdict::Blocks) | (Verdict::Blocks, Verdict::Open) => {
                Verdict::Contradictory
            }
            (old, new) => old.max(new),
        };
    }

    pub fn has_any(&self, names: &[String]) -> bool {
        names.iter().any(|name| self.names.contains(name))
    }

    pub fn value_of(&self, property: &str) -> Option<&str> {
        let start = format!("{property}=");
        self.names.range(start.clone()..).next()?.strip_prefix(&start)
    }
}
