"""Rewrites the metadata of a recording with the stock `mcap` package."""

from mcap.reader import make_reader
from mcap.writer import Writer

_LATER_FIELDS = ("crc32", "state", "detail", "is_cockpit")


def as_first_release(path, output, keeps=lambda name, fields: True):
    """A copy with only the records and fields that the first release wrote, and of those only what `keeps` accepts."""
    with path.open("rb") as source, output.open("wb") as file:
        reader, writer = make_reader(source), Writer(file)
        writer.start()
        for record in reader.iter_metadata():
            if record.name != "heat.missing" and keeps(record.name, record.metadata):
                later = _LATER_FIELDS if "session_id" in record.metadata else ["crc32"]
                writer.add_metadata(record.name, {k: v for k, v in record.metadata.items() if k not in later})
        summary = reader.get_summary()
        (schema,) = summary.schemas.values()
        described = writer.register_schema(schema.name, schema.encoding, schema.data)
        channels = {
            number: writer.register_channel(channel.topic, "protobuf", described, channel.metadata)
            for number, channel in summary.channels.items()
        }
        for _, channel, message in reader.iter_messages(log_time_order=False):
            writer.add_message(channels[channel.id], message.log_time, message.data, message.log_time, message.sequence)
        writer.finish()
    return output
