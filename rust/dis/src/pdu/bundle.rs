//! Splits a datagram into its PDUs.

use super::fields::Fields;
use super::{Body, Header, Malformed, Pdu};

const HEADER_BYTES: usize = 12;
const LAST_STANDARD_TYPE: u8 = 72;
const LAST_STANDARD_FAMILY: u8 = 13;

/// The PDUs of one datagram. It advances by each header's length, so a bad PDU costs only itself unless that
/// length is what is bad.
pub struct Bundle<'a>(&'a [u8]);

impl<'a> Bundle<'a> {
    /// Starts at the first PDU of `datagram`.
    pub fn new(datagram: &'a [u8]) -> Self {
        Self(datagram)
    }

    fn split_first(&mut self) -> Result<Pdu<'a>, Malformed> {
        let all = std::mem::take(&mut self.0);
        let fields = Fields::<HEADER_BYTES>::of(all)?;
        let length = usize::from(fields.u16(8));
        if length < HEADER_BYTES {
            return Err(Malformed::Length(fields.u16(8)));
        }
        let (bytes, rest) =
            all.split_at_checked(length).ok_or(Malformed::TooShort { needed: length, found: all.len() })?;
        // Some senders pad to a multiple of 8 bytes. No PDU starts with a zero, so padding is unmistakable.
        self.0 = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];

        let [version, exercise, pdu_type, family] = fields.bytes(0);
        let status = match version {
            4..=6 => 0,
            7 => fields.u8(10),
            _ => return Err(Malformed::Version(version)),
        };
        Ok(Pdu { header: Header { version, exercise, pdu_type, family, status }, bytes })
    }
}

impl<'a> Iterator for Bundle<'a> {
    type Item = Result<Pdu<'a>, Malformed>;

    fn next(&mut self) -> Option<Self::Item> {
        (!self.0.is_empty()).then(|| self.split_first())
    }
}

/// Whether a datagram of unknown protocol is DIS: it starts with a standard PDU, and either that is one we can decode
/// or the headers' lengths account for every byte. Random bytes pass less than once in a million times.
pub fn looks_like_dis(datagram: &[u8]) -> bool {
    let mut pdus = Bundle::new(datagram);
    let Some(Ok(first)) = pdus.next() else { return false };
    let Header { pdu_type, family, .. } = first.header;
    (1..=LAST_STANDARD_TYPE).contains(&pdu_type)
        && family <= LAST_STANDARD_FAMILY
        && first.body().is_ok_and(|body| body != Body::Other || pdus.all(|pdu| pdu.is_ok()))
}
