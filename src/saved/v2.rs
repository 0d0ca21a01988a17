//! Format 2: the revision of the simulation, then the durable and the resume section in postcard.

use super::durable;
use super::record::Record;
use super::resume::{REVISION, Resume};
use super::snapshot::Snapshot;
use alloc::{format, string::String, vec::Vec};
use postcard::de_flavors::{Flavor, Slice};
use serde::Deserialize;

pub(super) fn write(snapshot: &Snapshot) -> postcard::Result<Vec<u8>> {
    // In order of id, so that the order of the input leaves no trace in the bytes.
    let ids = &snapshot.state.roster.ids;
    let mut order: Vec<_> = (0..ids.len()).collect();
    order.sort_unstable_by_key(|&agent| ids[agent]);
    let sections = (
        REVISION,
        durable::write(snapshot, &order),
        Resume::of(&snapshot.state, &snapshot.config.level, &order),
    );
    postcard::to_allocvec(&sections)
}

pub(super) fn read(bytes: &[u8]) -> Result<Snapshot, String> {
    let reader = &mut postcard::Deserializer::from_flavor(FiniteFloats(Slice::new(bytes)));
    let (revision, records) = <([u8; 16], Vec<Record>)>::deserialize(&mut *reader)
        .map_err(|error| format!("its records cannot be read: {error}"))?;
    let mut snapshot = durable::read(records)?;
    if revision == *REVISION
        && let Ok(resume) = Resume::deserialize(reader)
    {
        resume.apply(&mut snapshot.state, &snapshot.config.level);
    }
    Ok(snapshot)
}

/// Refuses NaN and infinities as postcard reads them. It asks for runs of bytes only for floats and
/// text, and the only text is settings' names, whose bytes never spell such a float.
struct FiniteFloats<'de>(Slice<'de>);

impl<'de> Flavor<'de> for FiniteFloats<'de> {
    type Remainder = &'de [u8];
    type Source = &'de [u8];

    fn pop(&mut self) -> postcard::Result<u8> {
        self.0.pop()
    }

    fn size_hint(&self) -> Option<usize> {
        self.0.size_hint()
    }

    fn try_take_n(&mut self, count: usize) -> postcard::Result<&'de [u8]> {
        let bytes = self.0.try_take_n(count)?;
        let finite = bytes.try_into().ok().map(f32::from_le_bytes).is_none_or(f32::is_finite)
            && bytes.try_into().ok().map(f64::from_le_bytes).is_none_or(f64::is_finite);
        finite.then_some(bytes).ok_or(postcard::Error::DeserializeBadEncoding)
    }

    fn finalize(self) -> postcard::Result<&'de [u8]> {
        self.0.finalize()
    }
}
