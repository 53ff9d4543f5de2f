//! Reads a request from JSON, and refuses all that serde would let pass: an unknown key, a null for an absent
//! value, and a list in place of an object. Any of these would else be answered as if it had not been given.

use std::fmt::Display;

use binlogscope_log::{Bound, Request};
use binlogscope_text::{Error, Result, excerpt};
use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};
use serde_json::Value;

pub(crate) fn check(input: &impl Request) -> Result<()> {
    input.bounds().iter().try_for_each(Bound::check).and_then(|()| input.check())
}

pub(crate) fn read<T: DeserializeOwned>(json: &str) -> Result<T> {
    let value =
        serde_json::from_str(json).map_err(|error| Error::bad_request(error.to_string(), "Give JSON."))?;
    let root = Field { value: &value, path: String::new() };
    T::deserialize(root.clone()).map_err(|fault| root.explain(fault))
}

#[derive(Debug)]
enum Fault {
    /// What the value should have been.
    Expected(String),
    Missing(&'static str),
    Explained(Error),
}

impl Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{self:?}")
    }
}

impl std::error::Error for Fault {}

impl de::Error for Fault {
    fn custom<T: Display>(expected: T) -> Self {
        Self::Expected(expected.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::custom(match &*expected.to_string() {
            "u64" => "a whole number from 0 to 2^53 - 1",
            "u32" | "usize" => "a whole number from 0 to 2^32 - 1",
            "f64" => "a number",
            "a sequence" => "a list",
            other => other,
        })
    }

    fn invalid_value(found: Unexpected, expected: &dyn Expected) -> Self {
        Self::invalid_type(found, expected)
    }

    fn missing_field(field: &'static str) -> Self {
        Self::Missing(field)
    }
}

/// A value, and its place in the request, such as `filter.tables[0]`.
#[derive(Clone)]
struct Field<'a> {
    value: &'a Value,
    path: String,
}

type Read<T> = Result<T, Fault>;

impl Field<'_> {
    fn path_of(&self, key: &str) -> String {
        if self.path.is_empty() { key.into() } else { format!("{}.{key}", self.path) }
    }

    fn explain(&self, fault: Fault) -> Error {
        let (name, value) =
            (if self.path.is_empty() { "the request" } else { &self.path }, self.value.to_string());
        match fault {
            Fault::Expected(expected) => Error::bad_request(
                format!("{name} cannot be {}", excerpt(&value)),
                format!("Give {expected}."),
            ),
            Fault::Missing(key) => {
                Error::bad_request(format!("{} is missing", self.path_of(key)), "Give it.")
            }
            Fault::Explained(error) => error,
        }
    }

    fn placed<T>(&self, result: Read<T>) -> Read<T> {
        result.map_err(|fault| Fault::Explained(self.explain(fault)))
    }

    fn check_keys(&self, known: &[&str]) -> Read<&serde_json::Map<String, Value>> {
        let object = self.value.as_object().ok_or_else(|| Fault::Expected("an object".into()))?;
        let Some(key) = object.keys().find(|key| !known.contains(&key.as_str())) else { return Ok(object) };
        let message = format!("{} is not a known field", excerpt(&self.path_of(key)));
        Err(Fault::Explained(Error::bad_request(message, format!("The fields are {}.", known.join(", ")))))
    }
}

impl<'de> IntoDeserializer<'de, Fault> for Field<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for Field<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        self.placed(match self.value {
            Value::Null => visitor.visit_unit(),
            &Value::Bool(flag) => visitor.visit_bool(flag),
            Value::Number(number) => match number.as_u64().filter(|&whole| whole as f64 <= Bound::LARGEST) {
                Some(whole) => visitor.visit_u64(whole),
                None => visitor.visit_f64(number.as_f64().unwrap_or(f64::NAN)),
            },
            Value::String(text) => visitor.visit_str(text),
            Value::Array(items) => {
                let item = |(at, value)| Field { value, path: format!("{}[{at}]", self.path) };
                visitor.visit_seq(SeqDeserializer::new(items.iter().enumerate().map(item)))
            }
            Value::Object(_) => Err(de::Error::invalid_type(Unexpected::Map, &visitor)),
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Read<V::Value> {
        visitor.visit_some(self)
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, keys: &[&str], visitor: V) -> Read<V::Value> {
        self.placed(self.check_keys(keys).and_then(|object| {
            let entries =
                object.iter().map(|(key, value)| (key.as_str(), Field { value, path: self.path_of(key) }));
            visitor.visit_map(MapDeserializer::new(entries))
        }))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, names: &[&str], visitor: V) -> Read<V::Value> {
        self.placed(match self.value.as_str().filter(|name| names.contains(name)) {
            Some(name) => visitor.visit_enum(name.into_deserializer()),
            None => Err(Fault::Expected(format!("one of {}", names.join(", ")))),
        })
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit unit_struct newtype_struct
        seq tuple tuple_struct map identifier ignored_any
    }
}
