//! An XML file as a tree that borrows its text.
//!
//! A general tree would make a node of every `<tile>`: at 4096 × 4096, `roxmltree` takes 2.8 GB,
//! eight times what this does.

use std::{borrow::Cow, fmt, str::FromStr};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};

use crate::formats::{Fault, ParseError};

const MAX_DEPTH: usize = 64;
const MAX_ELEMENTS: usize = 1 << 20;

pub(super) struct Element<'a> {
    pub name: &'a str,
    attributes: Vec<(String, String)>,
    pub children: Vec<Self>,
    /// The text inside it.
    pub text: Cow<'a, str>,
    /// The `gid` of each `<tile>` inside layer data. There may be millions, so they are not children.
    pub tiles: Vec<u32>,
    source: &'a str,
    offset: usize,
}

impl<'a> Element<'a> {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|it| it.0 == attribute).map(|it| it.1.as_str())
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

    /// A number that is 0 if it is left out.
    pub fn number_or_zero<T: FromStr + Default>(&self, attribute: &str) -> Result<T, Fault> {
        self.get(attribute).map_or(Ok(T::default()), |_| self.number(attribute))
    }

    pub fn children(&self, name: &'static str) -> impl Iterator<Item = &Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn error(&self, cause: impl fmt::Display) -> Fault {
        Fault::Parse(ParseError::at(self.source, self.offset, cause))
    }

    /// `offset` is that of its `<`.
    fn new(source: &'a str, offset: usize, tag: &BytesStart) -> quick_xml::Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned();
            attributes.push((attribute.key.as_ref().to_owned(), value));
        }
        let name =
            source.get(offset + 1..offset + 1 + tag.name().as_ref().len()).unwrap_or_default();
        Ok(Self {
            name,
            attributes,
            children: Vec::new(),
            text: "".into(),
            tiles: Vec::new(),
            source,
            offset,
        })
    }
}

/// Returns the outermost element.
pub(super) fn parse(source: &str) -> Result<Element<'_>, Fault> {
    let (mut reader, mut open, mut count) = (Reader::from_str(source), Vec::<Element>::new(), 0);
    loop {
        let offset = reader.buffer_position() as usize;
        let error = |cause: &dyn fmt::Display| Fault::Parse(ParseError::at(source, offset, cause));
        let event = reader.read_event().map_err(|why| error(&why))?;
        let closes = matches!(event, Event::Empty(_) | Event::End(_));
        match (event, open.last_mut()) {
            (Event::Empty(tag), Some(data))
                if tag.name().as_ref() == "tile" && matches!(data.name, "data" | "chunk") =>
            {
                let gid = tag.try_get_attribute("gid").map_err(|why| error(&why))?;
                let number = gid.map_or(Some(0), |gid| gid.value.parse().ok());
                data.tiles.push(number.ok_or_else(|| error(&"this tile's `gid` is not a number"))?);
                continue;
            }
            (Event::Start(tag) | Event::Empty(tag), _) => {
                open.push(Element::new(source, offset, &tag).map_err(|why| error(&why))?);
                count += 1;
                if open.len() > MAX_DEPTH || count > MAX_ELEMENTS {
                    return Err(error(&format_args!(
                        "the file is past the limit of {MAX_ELEMENTS} elements, {MAX_DEPTH} deep"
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
