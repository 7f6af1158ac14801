//! Comment, and its reliable form.

use super::fields::Fields;
use super::{Id, Malformed};

/// Comment, type 22 or 62: free text, such as an instructor's remark.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comment {
    /// Who wrote it.
    pub sender: Id,
    /// A line for each of its datums that is text. Empty if none is.
    pub text: String,
}

impl Comment {
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Malformed> {
        let (sender, mut lines) = (Fields::<32>::of(bytes)?.id(12), Vec::new());
        walk_datums(bytes, |datum| {
            let line = String::from_utf8_lossy(datum.split(|&byte| byte == 0).next().unwrap_or_default().trim_ascii());
            if !line.is_empty() && line.chars().all(|letter| !letter.is_control() || letter.is_whitespace()) {
                lines.push(line);
            }
        });
        Ok(Self { sender, text: lines.join("\n") })
    }

    pub(super) fn length(bytes: &[u8]) -> Option<usize> {
        walk_datums(bytes, |_| {}).map(|rest| bytes.len() - rest.len())
    }
}

/// Hands over the value of each variable datum that is there, and returns what follows the last.
fn walk_datums<'a>(mut bytes: &'a [u8], mut visit: impl FnMut(&'a [u8])) -> Option<&'a [u8]> {
    const FIXED_DATUM_BYTES: usize = 8;
    let fields = Fields::<32>::take(&mut bytes).ok()?;
    bytes = bytes.get((fields.u32(24) as usize).checked_mul(FIXED_DATUM_BYTES)?..)?;
    for remaining in (0..fields.u32(28)).rev() {
        let stated = Fields::<8>::take(&mut bytes).ok()?.u32(4) as usize;
        // The length is in bits, but some senders give bytes, and then it comes to the rest of the PDU.
        let is_in_bytes = remaining == 0 && stated.div_ceil(8) == bytes.len().div_ceil(8);
        let length = if is_in_bytes { stated } else { stated.div_ceil(8) }.min(bytes.len());
        visit(&bytes[..length]);
        bytes = bytes.get(length.next_multiple_of(8)..).unwrap_or_default();
    }
    Some(bytes)
}
