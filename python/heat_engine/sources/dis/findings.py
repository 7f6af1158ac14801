"""Tells the user and the recording what is wrong with a capture."""

from heat_engine import _native
from heat_engine.capture import Journal
from heat_engine.errors import SourceError


def report_findings(findings: _native.DisFindings, name: str, journal: Journal) -> None:
    """Warns of the faults of the capture `name` and counts its losses. Raises SourceError if it gives no DIS."""
    if findings.no_dis:
        raise SourceError(f"{name} {findings.no_dis}")
    for file, offset, unread_bytes in findings.damaged:
        journal.warn(f"{file} is damaged at byte {offset:,}, and is read only so far")
        journal.lose("bytes of the capture beyond its damage", unread_bytes)
    for file, cut_bytes in findings.cut:
        journal.warn(f"the last packet of {file} is cut short, and is left out")
        journal.count("bytes of a cut last packet", cut_bytes)
    if findings.cut_datagrams:
        journal.warn(
            f"{name} was captured with a snapshot length of {findings.snapshot_bytes:,} bytes, which cut "
            f"{findings.cut_datagrams:,} DIS datagrams short: capture whole packets, as tcpdump -s 0 does"
        )
        journal.lose("ends of datagrams beyond the capture's snapshot length", findings.cut_datagrams)
    if findings.late_pdus:
        journal.warn(
            f"time falls in {name}, and {findings.late_pdus:,} PDUs take a later one than their own: "
            "Wireshark's reordercap sorts a capture"
        )
        journal.lose("entity reports that are out of order in the capture", findings.late_states)
    for link, count in findings.unknown_links.items():
        journal.warn(f"{name} has packets of link type {link}, which cannot be read: any DIS in them is left out")
        journal.count(f"packets of link type {link}, skipped", count)
    journal.lose("damaged packets in the capture", findings.unreadable_packets)
    journal.lose("datagrams with a fragment missing from the capture", findings.incomplete_datagrams)
