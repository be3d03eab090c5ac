//! Tiled's XML, as a tree that borrows its text.

use std::fmt;

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use super::element::{ELEMENT_WEIGHT, Element, MAX_WEIGHT};
use crate::formats::{Fault, ParseError};

const MAX_DEPTH: usize = 64;

/// `offset` is that of its `<`.
fn element<'a>(source: &'a str, offset: usize, tag: &BytesStart) -> quick_xml::Result<Element<'a>> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false).take(MAX_WEIGHT) {
        let attribute = attribute?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?.into();
        attributes.push((attribute.key.as_ref().into(), value));
    }
    let name = source.get(offset + 1..offset + 1 + tag.name().as_ref().len()).unwrap_or_default();
    Ok(Element {
        name: name.into(),
        attributes,
        before: source.get(..offset),
        ..Element::default()
    })
}

/// Returns the outermost element.
pub(super) fn parse(source: &str) -> Result<Element<'_>, Fault> {
    let (mut reader, mut open, mut weight) = (Reader::from_str(source), Vec::<Element>::new(), 0);
    loop {
        let offset = reader.buffer_position() as usize;
        let error = |cause: &dyn fmt::Display| Fault::Parse(ParseError::at(source, offset, cause));
        let event = reader.read_event().map_err(|why| error(&why))?;
        let closes = matches!(event, Event::Empty(_) | Event::End(_));
        match (event, open.last_mut()) {
            (Event::Empty(tag), Some(data))
                if tag.name().as_ref() == "tile" && matches!(&*data.name, "data" | "chunk") =>
            {
                let gid = tag.try_get_attribute("gid").map_err(|why| error(&why))?;
                let number = gid.map_or(Some(0), |gid| gid.value.parse().ok());
                data.tiles.push(number.ok_or_else(|| error(&"this tile's `gid` is not a number"))?);
                continue;
            }
            (Event::Start(tag) | Event::Empty(tag), _) => {
                let new = element(source, offset, &tag).map_err(|why| error(&why))?;
                weight += ELEMENT_WEIGHT + new.attributes.len();
                open.push(new);
                if open.len() > MAX_DEPTH || weight > MAX_WEIGHT {
                    return Err(error(&format_args!(
                        "the file is past the limit of a million elements, {MAX_DEPTH} deep"
                    )));
                }
            }
            (Event::Text(text), Some(parent)) if !text.trim_ascii().is_empty() => {
                parent.text += text.into_inner();
            }
            (Event::CData(text), Some(parent)) => {
                parent.text += text.into_inner();
            }
            (Event::Eof, _) => return Err(error(&"the file ends before its XML does")),
            _ => {}
        }
        if let Some(element) = open.pop_if(|_| closes) {
            match open.last_mut() {
                Some(parent) => parent.children.push(element),
                None => return Ok(element),
            }
        }
    }
}
