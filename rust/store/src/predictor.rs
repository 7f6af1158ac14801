//! The first stage of `delta`: codes each chunk against those before it. Unlike the second, it cannot run in parallel.

use std::collections::BTreeMap;

use heat_delta::{Coded, Encoder, Slots};

use crate::chunk::{ChannelRole, Chunk};

pub struct Predictor {
    encoder: Encoder,
    roles: BTreeMap<u16, ChannelRole>,
    /// The numbers in the start of a message's record: its two times, and its length and sequence.
    head_slots: Slots,
    has_started: bool,
}

impl Predictor {
    pub fn new() -> Self {
        let head_slots = Slots { piece_bytes: 31, wide: vec![15, 23], narrow: vec![1, 11] };
        Self { encoder: Encoder::default(), roles: BTreeMap::new(), head_slots, has_started: false }
    }

    pub fn add_channel(&mut self, id: u16, role: ChannelRole) {
        self.roles.insert(id, role);
    }

    /// Sets `out`, and says whether it continues the chunk before. A chunk that holds a keyframe never does: reading
    /// can start there, and damage ends there.
    pub fn code(&mut self, chunk: &Chunk, out: &mut Coded) -> bool {
        let has_keyframe = chunk.index.keys().any(|channel| self.roles.get(channel) == Some(&ChannelRole::Keyframes));
        let is_continuation = self.has_started && !has_keyframe && !self.encoder.is_full();
        if !is_continuation {
            self.encoder.restart();
        }
        self.has_started = true;
        out.clear();
        for (head, message) in &chunk.messages {
            self.encoder.put_prefix(message.channel, head, &self.head_slots, out);
            match self.roles.get(&message.channel) {
                Some(ChannelRole::Frames) => self.encoder.put_frame(message.channel, message.data(), out),
                Some(ChannelRole::Keyframes) => self.encoder.put_keyframe(message.data(), out),
                _ => out.put_literal(message.data()),
            }
        }
        is_continuation
    }
}
