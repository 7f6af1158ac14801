//! Turns tables of entities into protobuf frames.
