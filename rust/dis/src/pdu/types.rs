//! The numbers of the PDU types that are recorded.

pub const ENTITY_STATE: u8 = 1;
pub const FIRE: u8 = 2;
pub const DETONATION: u8 = 3;
pub const COLLISION: u8 = 4;
pub const START_RESUME: u8 = 13;
pub const STOP_FREEZE: u8 = 14;
pub const COMMENT: u8 = 22;
pub const EMISSION: u8 = 23;
pub const DESIGNATOR: u8 = 24;
pub const TRANSMITTER: u8 = 25;
pub const SIGNAL: u8 = 26;
pub const IFF: u8 = 28;
pub const START_RESUME_RELIABLE: u8 = 53;
pub const STOP_FREEZE_RELIABLE: u8 = 54;
pub const COMMENT_RELIABLE: u8 = 62;
pub const COLLISION_ELASTIC: u8 = 66;
pub const ENTITY_STATE_UPDATE: u8 = 67;
