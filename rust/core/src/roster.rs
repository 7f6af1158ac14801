//! Who is live, who is due and who has left. Each live entity has a slot: its index in everything remembered of it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::{CellType, bytes};
use crate::engine::TickMode;
use crate::error::{ErrorKind, Result};
use crate::layout::Input;
use crate::raw::RawMemory;
use crate::rows::{Format, Row, Rows};
use crate::schema::ENVELOPE;
use crate::wire::Put;

const ARRIVING: u32 = u32::MAX;

/// What finds an entity again when rows have moved.
#[derive(Debug, Default, Clone)]
struct Identity {
    id: u64,
    /// Its place in `Roster::order`.
    position: u32,
    /// The last search that met it.
    seen_in: u64,
}

/// When an entity last went out.
#[derive(Debug, Default, Clone)]
struct Cadence {
    scheduled_ns: i64,
    revision: u64,
}

/// What one tick does to the roster.
#[derive(Debug, Default)]
pub struct Turn {
    /// The rows to publish, ascending, and the slot of each.
    pub due_rows: Vec<u32>,
    pub due_slots: Vec<u32>,
    /// The slots to forget once that is done.
    pub departed: Vec<u32>,
}

impl Turn {
    pub fn clear(&mut self) {
        self.due_rows.clear();
        self.due_slots.clear();
        self.departed.clear();
    }
}

#[derive(Debug)]
pub struct Roster {
    format: Format,
    key: usize,
    name: usize,
    interval: Option<usize>,
    revision: Option<usize>,
    leaving: Option<usize>,

    slot_of_id: FxHashMap<u64, u32>,
    free_slots: Vec<u32>,
    /// The live slots, in the order of the last snapshot.
    order: Vec<u32>,

    identities: Vec<Identity>,
    cadences: Vec<Cadence>,
    /// The encoded id and name of each slot.
    heads: Vec<Vec<u8>>,
    keys: RawMemory,
    names: RawMemory,

    /// The slot of each row in the snapshot at hand, and the ids of those that have none yet.
    found: Vec<u32>,
    arriving_ids: Vec<u64>,
    search_count: u64,
    /// The snapshot at hand has the last one's entities, in the same order.
    is_unmoved: bool,
}

impl Roster {
    pub fn new(inputs: &[Input]) -> Result<Self> {
        let mut format = Format::new("entities", inputs);
        let key = format.require("key", |cell| !cell.is_float())?;
        let name = format.require("name", CellType::is_text)?;
        Ok(Self {
            key,
            name,
            interval: format.optional("interval_ns", |cell| cell == CellType::I64)?,
            revision: format.optional("revision", |cell| cell == CellType::U64)?,
            leaving: format.optional("leaving", |cell| cell == CellType::Bool)?,
            slot_of_id: FxHashMap::default(),
            free_slots: Vec::new(),
            order: Vec::new(),
            identities: Vec::new(),
            cadences: Vec::new(),
            heads: Vec::new(),
            keys: RawMemory::new(&format, [key]),
            names: RawMemory::new(&format, [name]),
            found: Vec::new(),
            arriving_ids: Vec::new(),
            search_count: 0,
            is_unmoved: false,
            format,
        })
    }

    pub fn live_slots(&self) -> &[u32] {
        &self.order
    }

    pub fn slot_count(&self) -> usize {
        self.identities.len()
    }

    pub fn id(&self, slot: u32) -> u64 {
        self.identities[slot as usize].id
    }

    #[inline]
    pub fn head(&self, slot: u32) -> &[u8] {
        &self.heads[slot as usize]
    }

    /// Finds the slot of each row, leaving what is remembered as it is.
    pub fn identify(&mut self, entities: &Rows) -> Result<()> {
        self.format.check(entities)?;
        self.keys.locate(entities);
        self.names.locate(entities);
        self.is_unmoved = entities.len() == self.order.len()
            && self.order.iter().enumerate().all(|(row, &slot)| self.keys.matches(slot, entities.row(row).bytes));
        if self.is_unmoved { Ok(()) } else { self.search(entities) }
    }

    /// Most rows still follow the row that they followed last time, so only the others are hashed and looked up.
    fn search(&mut self, entities: &Rows) -> Result<()> {
        self.search_count += 1;
        self.found.clear();
        self.arriving_ids.clear();
        let (mut arrivals, mut repeated, mut expected) = (FxHashSet::default(), Vec::new(), 0);
        let key_type = self.format.cell_type(self.key);
        for number in 0..entities.len() {
            let row = entities.row(number);
            let slot = match self.order.get(expected) {
                Some(&slot) if self.keys.matches(slot, row.bytes) => slot,
                _ => {
                    let id = key_type.id(row.cell(self.key)).unwrap_or(0);
                    let Some(&slot) = self.slot_of_id.get(&id) else {
                        repeated.extend((!arrivals.insert(id)).then_some(number));
                        self.arriving_ids.push(id);
                        self.found.push(ARRIVING);
                        continue;
                    };
                    slot
                }
            };
            let identity = &mut self.identities[slot as usize];
            if std::mem::replace(&mut identity.seen_in, self.search_count) == self.search_count {
                repeated.push(number);
            }
            expected = identity.position as usize + 1;
            self.found.push(slot);
        }
        let Some(&first) = repeated.first() else { return Ok(()) };
        let problem =
            format!("row {first} repeats the id of key '{}'", key_type.text(entities.row(first).cell(self.key)));
        Err(ErrorKind::DuplicateKey { rows: repeated }.at(&self.format.table, "key", problem))
    }

    /// Takes in the snapshot that `identify` accepted, and fills an empty `turn`.
    pub fn advance(&mut self, entities: &Rows, scheduled_ns: i64, mode: TickMode, turn: &mut Turn) {
        if self.is_unmoved {
            self.found.clone_from(&self.order);
        } else {
            let is_missing = |&&slot: &&u32| self.identities[slot as usize].seen_in != self.search_count;
            turn.departed.extend(self.order.iter().filter(is_missing));
        }
        let [interval, revision, leaving] =
            [self.interval, self.revision, self.leaving].map(|input| entities.optional_offset(input));
        let (mut arrival_count, missing_count) = (0, turn.departed.len());
        for number in 0..entities.len() {
            let row = entities.row(number);
            let is_new = self.found[number] == ARRIVING;
            if is_new {
                self.found[number] = self.admit(self.arriving_ids[arrival_count], row);
                arrival_count += 1;
            }
            let slot = self.found[number];
            let is_leaving = leaving.is_some_and(|at| row.bytes[at] != 0);
            let interval_ns = interval.map_or(0, |at| i64::from_ne_bytes(bytes(&row.bytes[at..])));
            let revision = revision.map(|at| u64::from_ne_bytes(bytes(&row.bytes[at..])));
            let last = &mut self.cadences[slot as usize];
            let has_waited = match mode {
                TickMode::Normal => interval_ns <= 0 || scheduled_ns.saturating_sub(last.scheduled_ns) >= interval_ns,
                TickMode::Shed => false,
                TickMode::Final => true,
            };
            if is_new || is_leaving || (has_waited && revision != Some(last.revision)) {
                *last = Cadence { scheduled_ns, revision: revision.unwrap_or(0) };
                if is_new || !self.names.matches(slot, row.bytes) {
                    self.encode_head(slot, row);
                }
                turn.due_rows.push(number as u32);
                turn.due_slots.push(slot);
            }
            if is_leaving {
                turn.departed.push(slot);
                self.found[number] = ARRIVING;
            }
        }
        if !self.is_unmoved || turn.departed.len() > missing_count {
            self.order.clear();
            self.order.extend(self.found.iter().filter(|&&slot| slot != ARRIVING));
            for (&slot, position) in self.order.iter().zip(0..) {
                self.identities[slot as usize].position = position;
            }
        }
    }

    fn admit(&mut self, id: u64, row: Row) -> u32 {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.identities.push(Identity::default());
            self.cadences.push(Cadence::default());
            self.heads.push(Vec::new());
            self.keys.grow(self.identities.len());
            self.names.grow(self.identities.len());
            self.identities.len() as u32 - 1
        });
        self.identities[slot as usize].id = id;
        self.keys.store(slot, row.bytes);
        self.slot_of_id.insert(id, slot);
        slot
    }

    fn encode_head(&mut self, slot: u32, row: Row) {
        self.names.store(slot, row.bytes);
        let name = self.format.cell_type(self.name).text(row.cell(self.name));
        let head = &mut self.heads[slot as usize];
        head.clear();
        head.put_nonzero(ENVELOPE.id, self.identities[slot as usize].id);
        if !name.is_empty() {
            head.put_bytes(ENVELOPE.name, name.as_bytes());
        }
    }

    /// Frees the slot of an entity that has left.
    pub fn forget(&mut self, slot: u32) {
        self.slot_of_id.remove(&self.id(slot));
        self.free_slots.push(slot);
    }
}
