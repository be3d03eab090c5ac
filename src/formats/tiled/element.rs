//! A Tiled file as a tree, in the shape of its XML.
//!
//! A general tree would make a node of every tile: at 4096 × 4096, `roxmltree` takes 2.8 GB, eight
//! times what this does.

use std::{borrow::Cow, fmt, str::FromStr};

use glam::{DVec2, dvec2};

use crate::formats::{
    Fault, ParseError,
    level::{Tags, shortened},
};

/// The most that a file may hold: a million elements of five attributes, each of which weighs 1.
pub(super) const MAX_WEIGHT: usize = (ELEMENT_WEIGHT + 5) << 20;
pub(super) const ELEMENT_WEIGHT: usize = 8;

#[derive(Default)]
pub(super) struct Element<'a> {
    pub name: Cow<'a, str>,
    pub attributes: Vec<(Box<str>, Box<str>)>,
    pub children: Vec<Self>,
    /// The text inside it.
    pub text: Cow<'a, str>,
    /// Those of layer data. There may be millions, so they are not children.
    pub tiles: Vec<u32>,
    /// The text of the file up to where it begins, if that is known.
    pub before: Option<&'a str>,
}

impl Element<'_> {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|it| &*it.0 == attribute).map(|it| &*it.1)
    }

    pub fn is_set(&self, attribute: &str) -> bool {
        matches!(self.get(attribute), Some("1" | "true"))
    }

    pub fn number<T: FromStr>(&self, attribute: &str) -> Result<T, Fault> {
        let value = self.get(attribute).and_then(|value| value.trim().parse().ok());
        value.ok_or_else(|| {
            self.error(format_args!(
                "<{}> has no `{attribute}`, or not a number that fits",
                self.name
            ))
        })
    }

    /// A number that may be left out.
    pub fn number_or<T: FromStr>(&self, attribute: &str, default: T) -> Result<T, Fault> {
        self.get(attribute).map_or(Ok(default), |_| self.number(attribute))
    }

    /// Two numbers, each of which is as in a `default` if it is left out.
    pub fn pair_or(&self, x: &str, y: &str, default: DVec2) -> Result<DVec2, Fault> {
        Ok(dvec2(self.number_or(x, default.x)?, self.number_or(y, default.y)?))
    }

    pub fn pair(&self, x: &str, y: &str) -> Result<DVec2, Fault> {
        self.pair_or(x, y, DVec2::ZERO)
    }

    pub fn children(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Self> {
        self.children(name).next()
    }

    /// One release of Tiled called it `class`, where the others say `type`.
    pub fn class(&self) -> Option<&str> {
        ["class", "type"].into_iter().find_map(|it| self.get(it).filter(|it| !it.is_empty()))
    }

    /// Its class and its properties.
    pub fn tags(&self) -> Tags {
        let mut tags = self.properties();
        tags.add_name(self.class().unwrap_or_default());
        tags
    }

    /// However deep they are nested.
    pub fn properties(&self) -> Tags {
        let (mut tags, mut owners) = (Tags::default(), vec![self]);
        while let Some(owner) = owners.pop() {
            for property in owner.children("properties").flat_map(|it| it.children("property")) {
                let name = match property.get("name").unwrap_or_default() {
                    "enabled" if owner.name == "property" => owner.get("name").unwrap_or_default(),
                    name => name,
                };
                if property.get("type") == Some("class") || !property.children.is_empty() {
                    owners.push(property);
                } else {
                    tags.add_property(name, property.get("value").unwrap_or(&property.text));
                }
            }
        }
        tags
    }

    pub fn error(&self, cause: impl fmt::Display) -> Fault {
        match (self.before, self.get("name")) {
            (Some(before), _) => Fault::Parse(ParseError::at(before, before.len(), cause)),
            (None, Some(name)) => {
                Fault::invalid(format_args!("in {} {:?}, {cause}", self.name, shortened(name)))
            }
            (None, None) => Fault::invalid(cause),
        }
    }
}
