//! Sends a list to another worker as the bytes that it is in memory. Both ends run the same program, and
//! serializing each number would cost about as much as reading it from the log.

use bytemuck::{Pod, Zeroable};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

/// An `Option` in plain bytes: 0, or the number's successor. As in the index, the largest number loses one.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Optional(u64);

impl Optional {
    #[inline(always)]
    pub fn of(number: Option<impl Into<u64>>) -> Self {
        Self(number.map_or(0, |number| number.into().saturating_add(1)))
    }

    #[inline(always)]
    pub fn get(self) -> Option<u64> {
        self.0.checked_sub(1)
    }

    /// For one that was made of a `u32`.
    #[inline(always)]
    pub fn get_u32(self) -> Option<u32> {
        self.get().map(|number| number as u32)
    }
}

pub(super) fn serialize<T: Pod, S: Serializer>(list: &[T], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytemuck::cast_slice(list))
}

pub(super) fn deserialize<'a, T: Pod, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    let bytes = <&[u8]>::deserialize(deserializer)?;
    if bytes.len() % size_of::<T>() != 0 {
        return Err(Error::custom("a list ends inside an entry"));
    }
    let mut list = bytemuck::zeroed_vec(bytes.len() / size_of::<T>());
    bytemuck::cast_slice_mut(&mut list).copy_from_slice(bytes);
    Ok(list)
}
