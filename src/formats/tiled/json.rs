//! Tiled's JSON, of every release, reshaped as its XML is.

use std::{borrow::Cow, cell::Cell, fmt};

use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::element::{ELEMENT_WEIGHT, Element, MAX_WEIGHT};
use crate::formats::{Fault, ParseError};

pub(super) fn parse(text: &str) -> Result<Element<'static>, Fault> {
    let (mut json, weight) = (serde_json::Deserializer::from_str(text), Cell::new(0));
    let root = Reader { is_data: false, weight: &weight }.deserialize(&mut json);
    let root = root.and_then(|root| json.end().map(|()| root)).map_err(|why| {
        let cause =
            why.to_string().replace(&format!(" at line {} column", why.line()), ", at column");
        Fault::Parse(ParseError { line: why.line(), cause })
    })?;
    let Value::Tree(root) = root else { return Err(Fault::invalid("it is not a Tiled file")) };
    let signs =
        [("layers", "map"), ("object", "template"), ("tiles", "tileset"), ("tilewidth", "tileset")];
    let has = |field| root.child(field).is_some() || root.get(field).is_some();
    let Some((_, kind)) = signs.into_iter().find(|it| has(it.0)) else {
        return Err(Fault::invalid("it is JSON, but not a map from Tiled or a project from LDtk"));
    };
    Ok(reshape(root, kind))
}

/// A record's simple fields are attributes, and its others children. A list's items are children with no name.
enum Value {
    Simple(Option<Box<str>>),
    Tree(Element<'static>),
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    is_data: bool,
    weight: &'a Cell<usize>,
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        let value = json.deserialize_any(self)?;
        self.weight
            .update(|it| it + if matches!(value, Value::Tree(_)) { ELEMENT_WEIGHT } else { 1 });
        if self.weight.get() > MAX_WEIGHT {
            return Err(de::Error::custom("the file is past the limit of a million elements"));
        }
        Ok(value)
    }
}

#[expect(clippy::unnecessary_wraps, reason = "a visitor's methods end with it")]
fn simple<E>(value: impl fmt::Display) -> Result<Value, E> {
    Ok(Value::Simple(Some(value.to_string().into())))
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Simple(None))
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        simple(value)
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        simple(value)
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        simple(value)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        simple(value)
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        simple(value)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = Element::default();
        if self.is_data {
            while let Some(tile) = items.next_element()? {
                list.tiles.push(tile);
            }
        } else {
            while let Some(item) = items.next_element_seed(self)? {
                if let Value::Tree(item) = item {
                    list.children.push(item);
                }
            }
        }
        Ok(Value::Tree(list))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Value, A::Error> {
        let mut record = Element::default();
        while let Some(key) = fields.next_key::<String>()? {
            // It may be long, and says nothing of walls.
            if key == "wangsets" {
                fields.next_value::<IgnoredAny>()?;
                continue;
            }
            match fields.next_value_seed(Self { is_data: key == "data", ..self })? {
                Value::Simple(value) => record.attributes.extend(value.map(|it| (key.into(), it))),
                Value::Tree(tree) => record.children.push(Element { name: key.into(), ..tree }),
            }
        }
        Ok(Value::Tree(record))
    }
}

impl Element<'static> {
    fn named(name: &'static str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    fn with(mut self, attribute: &str, value: Option<impl Into<Box<str>>>) -> Self {
        self.attributes.extend(value.map(|it| (attribute.into(), it.into())));
        self
    }

    fn take(&mut self, attribute: &str) -> Option<Box<str>> {
        let place = self.attributes.iter().position(|it| &*it.0 == attribute)?;
        Some(self.attributes.swap_remove(place).1)
    }
}

fn reshape(mut record: Element<'static>, name: &'static str) -> Element<'static> {
    let mut children = Vec::new();
    for field in std::mem::take(&mut record.children) {
        match &*field.name {
            "layers" => children.extend(field.children.into_iter().map(layer)),
            "tilesets" => {
                children.extend(field.children.into_iter().map(|it| reshape(it, "tileset")));
            }
            "objects" => {
                children.extend(field.children.into_iter().map(|it| reshape(it, "object")));
            }
            "chunks" => children.extend(field.children.into_iter().map(|it| reshape(it, "chunk"))),
            // Before Tiled 1.2, tiles and their properties were records, with each one's number for a key.
            "tiles" => children.extend(field.children.into_iter().map(|tile| {
                let id = tile.name.clone();
                reshape(tile, "tile").with("id", Some(id))
            })),
            "tileproperties" => children.extend(field.children.into_iter().map(|tile| {
                let owner = Element::named("tile").with("id", Some(tile.name.clone()));
                Element { children: vec![properties(tile)], ..owner }
            })),
            "properties" => children.push(properties(field)),
            "data" => record.tiles = field.tiles,
            "polygon" | "polyline" => {
                let point = |it: &Element| {
                    ["x", "y"].map(|axis| it.get(axis).unwrap_or_default()).join(",")
                };
                let points = field.children.iter().map(point).collect::<Vec<_>>().join(" ");
                children.push(
                    Element { name: field.name, ..Element::default() }.with("points", Some(points)),
                );
            }
            other => {
                let kept = ["objectgroup", "object", "tileset", "tileoffset", "grid", "text"];
                children.extend(
                    kept.into_iter().find(|&it| it == other).map(|name| reshape(field, name)),
                );
            }
        }
    }
    children.extend(
        ["ellipse", "capsule", "point"]
            .into_iter()
            .filter(|it| record.is_set(it))
            .map(Element::named),
    );
    if name == "tile" {
        let image = Element::named("image").with("width", record.take("imagewidth"));
        children.push(image.with("height", record.take("imageheight")));
    }
    let text = record.take("data").map_or_default(|it| Cow::Owned(it.into()));
    Element { name: name.into(), children, text, ..record }
}

fn layer(mut record: Element<'static>) -> Element<'static> {
    let mut layer = match record.take("type").as_deref() {
        Some("objectgroup") => return reshape(record, "objectgroup"),
        Some("imagelayer") => return reshape(record, "imagelayer"),
        Some("group") => return reshape(record, "group"),
        _ => reshape(record, "layer"),
    };
    let data = Element {
        children: layer.children.extract_if(.., |it| it.name == "chunk").collect(),
        text: std::mem::take(&mut layer.text),
        tiles: std::mem::take(&mut layer.tiles),
        ..Element::named("data")
    };
    let data = data.with("encoding", layer.take("encoding").filter(|it| &**it != "csv"));
    let data = data.with("compression", layer.take("compression"));
    layer.children.push(data);
    layer
}

/// From a list of names and values, or from a record, as a class and an older file have.
fn properties(field: Element<'static>) -> Element<'static> {
    let property = |(name, value)| {
        Element::named("property").with("name", Some(name)).with("value", Some(value))
    };
    let nested = |name: Option<Box<str>>, members| Element {
        children: vec![properties(members)],
        ..Element::named("property").with("name", name)
    };
    let listed = field.children.into_iter().map(|mut item| {
        if !item.name.is_empty() {
            return nested(Some(item.name.clone().into()), item);
        }
        match item.children.pop() {
            Some(value) => nested(item.take("name"), value),
            None => Element { name: "property".into(), ..item },
        }
    });
    let children = field.attributes.into_iter().map(property).chain(listed).collect();
    Element { children, ..Element::named("properties") }
}
