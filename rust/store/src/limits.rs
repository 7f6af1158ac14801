//! The most that a reader takes. Whatever the writer accepts is within these.

/// The size of a record, packed or unpacked. A keyframe of a million entities takes a third of it.
pub const RECORD_LIMIT_BYTES: u64 = 1 << 30;

/// The size of a message that the writer accepts. The rest of its chunk, and bytes that grow when packed, need room.
pub const MESSAGE_LIMIT_BYTES: usize = 1000 << 20;

/// The records in one chunk. The writer's hold an eighth of this at most; other programs make larger chunks.
pub const CHUNK_RECORD_LIMIT: usize = 1 << 18;

/// The schemas and channels inside chunks, where only other programs put them.
pub const DEFINITIONS_LIMIT_BYTES: usize = 64 << 20;
