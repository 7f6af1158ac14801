//! Finds the UDP datagram in a captured packet, putting IP fragments back together.

use etherparse::defrag::IpDefragPool;
use etherparse::{EtherType, IpNumber, Ipv6ExtensionSlice, LaxSlicedPacket, NetSlice, SlicedPacket};
use etherparse::{Ipv4HeaderSlice, TransportSlice, UdpSlice};
use foldhash::HashMap;
use pcap_file::DataLink;

use super::packets::Packet;

/// A fragment waits for its fellows no longer than Linux lets it, nor for more than so many other fragments. That
/// keeps it from joining a later datagram with the same id, and bounds the memory held.
const FRAGMENT_WAIT_NS: i64 = 30_000_000_000;
const FRAGMENT_WAIT_COUNT: u64 = 256;

/// A UDP datagram and when it was captured.
#[derive(Debug, Default)]
pub struct Datagram {
    pub time_ns: i64,
    /// The destination port.
    pub port: u16,
    pub payload: Vec<u8>,
}

/// Unwraps packets, and notes what stood in the way.
#[derive(Default)]
pub struct Unwrapper {
    /// Stamped with time and ordinal.
    fragments: IpDefragPool<(i64, u64)>,
    fragments_seen: u64,
    /// By port, the datagrams whose first fragment came and which never became whole.
    pub incomplete: HashMap<u16, u64>,
    /// The last link type that could not be read.
    pub unknown_link: Option<DataLink>,
    /// Whether any datagram was captured only in part.
    pub saw_cut_datagram: bool,
}

impl Unwrapper {
    /// Fills `datagram`, if the packet holds or completes one.
    pub fn unwrap(&mut self, packet: &Packet, datagram: &mut Datagram) -> Option<()> {
        let mut fill = |udp: UdpSlice| {
            datagram.time_ns = packet.time_ns;
            datagram.port = udp.destination_port();
            udp.payload().clone_into(&mut datagram.payload);
        };
        let (ether_type, data) = self.strip_link_header(packet)?;
        if let Some(udp) = plain_udp(ether_type, data) {
            fill(udp);
            return Some(());
        }
        match SlicedPacket::from_ether_type(ether_type, data) {
            Ok(SlicedPacket { transport: Some(TransportSlice::Udp(udp)), .. }) => fill(udp),
            Ok(fragment) => {
                let whole = self.reassemble(&fragment, packet.time_ns)?;
                let udp = UdpSlice::from_slice_lax(&whole).ok()?;
                self.incomplete.entry(udp.destination_port()).and_modify(|count| *count = count.saturating_sub(1));
                fill(udp);
            }
            // Cut by the capture's snapshot length. The PDUs that are whole are still good.
            Err(_) => {
                let TransportSlice::Udp(udp) = LaxSlicedPacket::from_ether_type(ether_type, data).transport? else {
                    return None;
                };
                self.saw_cut_datagram = true;
                fill(udp);
            }
        }
        Some(())
    }

    fn strip_link_header<'a>(&mut self, packet: &Packet<'a>) -> Option<(EtherType, &'a [u8])> {
        let (header_bytes, ether_type_at) = match packet.link {
            DataLink::ETHERNET => (14, Some(12)),
            DataLink::LINUX_SLL => (16, Some(14)),
            DataLink::LINUX_SLL2 => (20, Some(0)),
            DataLink::NULL | DataLink::LOOP => (4, None),
            DataLink::RAW | DataLink::IPV4 | DataLink::IPV6 => (0, None),
            unknown => {
                self.unknown_link = Some(unknown);
                return None;
            }
        };
        let (header, data) = packet.data.split_at_checked(header_bytes)?;
        let ether_type = match ether_type_at {
            Some(at) => EtherType(u16::from_be_bytes([header[at], header[at + 1]])),
            // A loopback header's address family differs from system to system; the IP version does not.
            None if data.first()? >> 4 == 6 => EtherType::IPV6,
            None => EtherType::IPV4,
        };
        Some((ether_type, data))
    }

    fn reassemble(&mut self, packet: &SlicedPacket, time_ns: i64) -> Option<Vec<u8>> {
        let fragment = packet.ip_payload().filter(|ip| ip.fragmented && ip.ip_number == IpNumber::UDP)?;
        if is_first_fragment(packet.net.as_ref()?) {
            let port = UdpSlice::from_slice_lax(fragment.payload).ok()?.destination_port();
            *self.incomplete.entry(port).or_default() += 1;
        }
        self.fragments_seen += 1;
        let seen = self.fragments_seen;
        self.fragments.retain(|&(then_ns, ordinal)| {
            time_ns - then_ns <= FRAGMENT_WAIT_NS && seen - ordinal <= FRAGMENT_WAIT_COUNT
        });
        Some(self.fragments.process_sliced_packet(packet, (time_ns, seen), ()).ok()??.payload)
    }
}

/// Nearly every packet is a whole UDP datagram straight over IPv4, which takes a third of the time to find this way.
fn plain_udp(ether_type: EtherType, data: &[u8]) -> Option<UdpSlice<'_>> {
    let ip = Ipv4HeaderSlice::from_slice(data).ok()?;
    let is_plain = ether_type == EtherType::IPV4 && ip.protocol() == IpNumber::UDP && !ip.is_fragmenting_payload();
    let payload = data.get(ip.slice().len()..ip.total_len().into()).filter(|_| is_plain)?;
    UdpSlice::from_slice(payload).ok()
}

fn is_first_fragment(net: &NetSlice) -> bool {
    match net {
        NetSlice::Ipv4(ip) => ip.header().fragments_offset().value() == 0,
        NetSlice::Ipv6(ip) => ip.extensions().clone().into_iter().any(|extension| match extension {
            Ipv6ExtensionSlice::Fragment(header) => header.fragment_offset().value() == 0,
            _ => false,
        }),
        NetSlice::Arp(_) => false,
    }
}
