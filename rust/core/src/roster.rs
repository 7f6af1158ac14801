//! Who is live, who is due and who has left. Each live entity has a slot: its index in everything remembered of it.

use std::mem::replace;
use std::ops::Range;

use heat_arrays::{prefetch, prefetch_all};
use heat_wire::find_bytes;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cell::{CellType, bytes};
use crate::error::{ErrorKind, Result};
use crate::head::Heads;
use crate::layout::Input;
use crate::mask::{BLOCK_LEN, Mask, places};
use crate::rows::{Format, OwnedRows, Rows};
use crate::schema::ENVELOPE;
use crate::selection::{Members, Selection};
use crate::snapshot::{Encoded, TickMode};

const NO_SLOT: u32 = u32::MAX;

/// The time of the last publication, before the first.
const NEVER: i64 = i64::MIN;

/// When an entity last went out.
#[derive(Debug, Default, Clone)]
struct Cadence {
    scheduled_ns: i64,
    revision: u64,
}

/// How the entity table at hand compares with the last one.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Likeness {
    /// It is the same to the byte, and everyone is due every tick.
    Steady,
    /// It has the same entities in the same order.
    Unmoved,
    Moved,
}

/// What one tick does to the roster.
#[derive(Debug, Default)]
pub struct Turn {
    /// The entities to publish.
    pub due: Selection,
    /// Whether those are all that the snapshot has.
    pub is_everyone_due: bool,
    /// The slots to forget once that is done: first those that the snapshot lacks, and then those that say so.
    pub departed: Vec<u32>,
    missing_count: usize,
}

impl Turn {
    pub fn clear(&mut self) {
        self.due.rows.clear();
        self.due.slots.clear();
        self.due.find_runs();
        self.departed.clear();
        (self.is_everyone_due, self.missing_count) = (false, 0);
    }

    /// The slots of the entities that the snapshot lacks.
    pub fn missing(&self) -> &[u32] {
        &self.departed[..self.missing_count]
    }
}

#[derive(Debug)]
pub struct Roster {
    format: Format,
    /// Whether `key` holds ids, and `name` the stamps of names that come encoded.
    has_ids: bool,
    key: usize,
    name: usize,
    interval: Option<usize>,
    revision: Option<usize>,
    leaving: Option<usize>,

    slot_of_id: FxHashMap<u64, u32>,
    free_slots: Vec<u32>,
    /// Everyone who is live, in the order of the last snapshot.
    live: Selection,

    /// By slot: its id, its key as it came, its place in `live`, and when it last went out.
    ids: Vec<u64>,
    keys: Vec<u8>,
    positions: Vec<u32>,
    cadences: Vec<Cadence>,
    pub heads: Heads,

    /// The key and slot of each row in the snapshot at hand, and the rows and ids of those that have no slot yet.
    row_keys: Vec<u8>,
    found: Vec<u32>,
    arrivals: Vec<(usize, u64)>,
    /// By place in `live`: whether the snapshot at hand has it.
    is_found: Vec<bool>,
    likeness: Likeness,
    /// Whether no row at hand has an interval or a revision, and none is leaving.
    is_plain: bool,
    /// The last entity table, if everyone in it is due every tick and it holds little else.
    steady_table: Option<OwnedRows>,
    /// When everyone last went out, if that is later than `cadences` say.
    steady_scheduled_ns: Option<i64>,
}

impl Roster {
    pub fn new(inputs: &[Input]) -> Result<Self> {
        let mut format = Format::new("entities", inputs);
        let (has_ids, is_u64) = (inputs.iter().any(|input| input.name == "id"), |cell| cell == CellType::U64);
        let (key, name) = match has_ids {
            true => (format.require("id", is_u64)?, format.require("name_stamp", is_u64)?),
            false => (format.require("key", |cell| !cell.is_float())?, format.require("name", CellType::is_text)?),
        };
        Ok(Self {
            has_ids,
            key,
            name,
            interval: format.optional("interval_ns", |cell| cell == CellType::I64)?,
            revision: format.optional("revision", |cell| cell == CellType::U64)?,
            leaving: format.optional("leaving", |cell| cell == CellType::Bool)?,
            slot_of_id: FxHashMap::default(),
            free_slots: Vec::new(),
            live: Selection::default(),
            ids: Vec::new(),
            keys: Vec::new(),
            positions: Vec::new(),
            cadences: Vec::new(),
            heads: Heads::default(),
            row_keys: Vec::new(),
            found: Vec::new(),
            arrivals: Vec::new(),
            is_found: Vec::new(),
            likeness: Likeness::Moved,
            is_plain: false,
            steady_table: None,
            steady_scheduled_ns: None,
            format,
        })
    }

    pub fn live(&self) -> &Selection {
        &self.live
    }

    pub fn slot_count(&self) -> usize {
        self.ids.len()
    }

    pub fn id(&self, slot: u32) -> u64 {
        self.ids[slot as usize]
    }

    /// Whether the entity table at hand is the last one to the byte, and everyone went out with that.
    pub fn is_steady(&self) -> bool {
        self.likeness == Likeness::Steady
    }

    /// Where the name lies in a row.
    pub fn name_cell(&self, entities: &Rows) -> Range<usize> {
        self.format.cell_range(self.name, entities)
    }

    /// Finds the slot of each row, leaving what is remembered as it is.
    pub fn identify(&mut self, entities: &Rows) -> Result<()> {
        self.format.check(entities)?;
        if self.steady_table.as_ref().is_some_and(|table| table.equals(entities)) {
            (self.likeness, self.is_plain) = (Likeness::Steady, true);
            return Ok(());
        }
        // Keys of the usual sizes are compared without a call.
        match self.format.cell_type(self.key).size_bytes() {
            8 => self.search::<8>(entities),
            20 => self.search::<20>(entities),
            22 => self.search::<22>(entities),
            _ => self.search::<0>(entities),
        }
    }

    /// Copies the keys out and sets `is_plain`, in one pass, since wide rows take long to come from memory.
    #[inline(always)]
    fn read_rows(&mut self, entities: &Rows, key_bytes: usize) {
        let [interval, revision, leaving] = self.cadence_offsets(entities);
        let (offset, ahead_bytes) =
            (entities.optional_offset(Some(self.key)).unwrap_or(0), 2 * BLOCK_LEN * entities.stride_bytes());
        let mut is_plain = revision.is_none();
        self.row_keys.resize(entities.len() * key_bytes, 0);
        for (row, key) in entities.all().zip(self.row_keys.chunks_exact_mut(key_bytes)) {
            prefetch(row, offset + ahead_bytes);
            key.copy_from_slice(&row[offset..][..key_bytes]);
            is_plain &= interval.is_none_or(|at| i64::from_ne_bytes(bytes(&row[at..])) <= 0);
            is_plain &= leaving.is_none_or(|at| row[at] == 0);
        }
        self.is_plain = is_plain;
    }

    /// Most entities come in the same order as last time, with at most one gone between two neighbours. Only the others
    /// are hashed and looked up. `KEY_BYTES` is the size of a key, or 0 for any size.
    fn search<const KEY_BYTES: usize>(&mut self, entities: &Rows) -> Result<()> {
        let key_type = self.format.cell_type(self.key);
        let key_bytes = || if KEY_BYTES == 0 { key_type.size_bytes() } else { KEY_BYTES };
        self.read_rows(entities, key_bytes());
        prefetch_all(&self.keys);
        let keys = || self.row_keys.chunks_exact(key_bytes());
        let (live, known_keys) = (&self.live.slots[..], &self.keys[..]);
        let has_key =
            |slot: u32, key: &[u8]| known_keys[slot as usize * key_bytes()..][..key_bytes()] == key[..key_bytes()];
        if entities.len() == live.len() && keys().zip(live).all(|(key, &slot)| has_key(slot, key)) {
            self.likeness = Likeness::Unmoved;
            return Ok(());
        }
        self.likeness = Likeness::Moved;
        self.arrivals.clear();
        self.found.resize(entities.len(), NO_SLOT);
        self.is_found.clear();
        self.is_found.resize(live.len(), false);
        let (mut arriving_ids, mut repeated, mut expected) = (FxHashSet::default(), Vec::new(), 0);
        let is_found = &mut self.is_found[..];
        for (number, (key, found)) in keys().zip(&mut self.found).enumerate() {
            let is_at = |position: usize| live.get(position).is_some_and(|&slot| has_key(slot, key));
            if let Some(position) = [expected, expected + 1].into_iter().find(|&position| is_at(position)) {
                expected = position;
            } else {
                let id = if self.has_ids { key_type.integer(key) } else { key_type.id(key).unwrap_or(0) };
                let Some(&slot) = self.slot_of_id.get(&id) else {
                    repeated.extend((!arriving_ids.insert(id)).then_some(number));
                    self.arrivals.push((number, id));
                    continue;
                };
                expected = self.positions[slot as usize] as usize;
            }
            if replace(&mut is_found[expected], true) {
                repeated.push(number);
            }
            *found = live[expected];
            expected += 1;
        }
        let Some(&first) = repeated.first() else { return Ok(()) };
        let key = key_type.text(entities.row(first).cell(self.key));
        let problem = match self.has_ids {
            true => format!("row {first} repeats the id {key}"),
            false => format!("row {first} repeats the id of key '{key}'"),
        };
        Err(ErrorKind::DuplicateKey { rows: repeated }.at(&self.format.table, "key", problem))
    }

    /// Takes in the snapshot that `identify` accepted, and fills `turn`.
    pub fn advance(&mut self, entities: &Rows, scheduled_ns: i64, mode: TickMode, turn: &mut Turn) {
        let is_everyone_due = self.is_plain && mode != TickMode::Shed;
        turn.departed.clear();
        if self.likeness == Likeness::Steady && is_everyone_due {
            (self.steady_scheduled_ns, turn.missing_count) = (Some(scheduled_ns), 0);
            if !replace(&mut turn.is_everyone_due, true) {
                turn.due.clone_from(&self.live);
            }
            return;
        }
        if let Some(scheduled_ns) = self.steady_scheduled_ns.take().filter(|_| !is_everyone_due) {
            self.cadences.fill(Cadence { scheduled_ns, revision: 0 });
        }
        if self.likeness == Likeness::Moved {
            let missing = self.live.slots.iter().zip(&self.is_found).filter(|(_, is_found)| !**is_found);
            turn.departed.extend(missing.map(|(slot, _)| slot));
            for arrival in 0..self.arrivals.len() {
                let (row, id) = self.arrivals[arrival];
                self.found[row] = self.admit(id, entities.row(row).cell(self.key));
            }
            std::mem::swap(&mut self.live.slots, &mut self.found);
        }
        turn.missing_count = turn.departed.len();
        if !is_everyone_due {
            self.select_due(entities, scheduled_ns, mode, turn);
        }
        self.renumber_live(&turn.departed[turn.missing_count..]);
        if is_everyone_due {
            self.steady_scheduled_ns = Some(scheduled_ns);
            turn.due.clone_from(&self.live);
        }
        turn.is_everyone_due = turn.due.rows.len() == entities.len();
        self.steady_table = (is_everyone_due && self.may_be_steady(entities)).then(|| entities.to_owned());
    }

    /// Takes the `leaving` slots, which are in the order of their rows, out of the live ones, and notes each one's place.
    fn renumber_live(&mut self, leaving: &[u32]) {
        if !leaving.is_empty() {
            let mut leaving = leaving.iter().peekable();
            self.live.slots.retain(|slot| leaving.next_if_eq(&slot).is_none());
        } else if self.likeness != Likeness::Moved {
            return;
        }
        let positions = &mut self.positions[..];
        self.live.slots.iter().zip(0..).for_each(|(&slot, position)| positions[slot as usize] = position);
        let count = self.live.slots.len() as u32;
        self.live.rows.truncate(count as usize);
        self.live.rows.extend(self.live.rows.len() as u32..count);
        self.live.find_runs();
    }

    /// Encodes the heads of the members that `changed` marks, which arrivals and new names are among.
    pub fn update_heads(&mut self, entities: &Rows, names: &Encoded, stretch: &[Members], changed: &[Mask]) {
        for (members, &changed) in stretch.iter().zip(changed) {
            for (slot, row) in places(changed).map(|place| (members.slots[place], members.rows[place])) {
                let name = match self.has_ids {
                    true => find_bytes(names.bytes(row), ENVELOPE.name.number().into()).unwrap_or_default().into(),
                    false => self.format.cell_type(self.name).utf8(entities.row(row as usize).cell(self.name)),
                };
                self.heads.set(slot, self.ids[slot as usize], &name);
            }
        }
    }

    fn may_be_steady(&self, entities: &Rows) -> bool {
        self.likeness != Likeness::Moved && entities.stride_bytes() <= self.format.size_bytes()
    }

    /// Where the interval, the revision and the flag for leaving lie in the rows that have them.
    fn cadence_offsets(&self, entities: &Rows) -> [Option<usize>; 3] {
        [self.interval, self.revision, self.leaving].map(|input| entities.optional_offset(input))
    }

    fn select_due(&mut self, entities: &Rows, scheduled_ns: i64, mode: TickMode, turn: &mut Turn) {
        let [interval, revision, leaving] = self.cadence_offsets(entities);
        turn.due.rows.resize(entities.len(), 0);
        turn.due.slots.resize(entities.len(), 0);
        let (due_rows, due_slots, cadences) = (&mut turn.due.rows[..], &mut turn.due.slots[..], &mut self.cadences[..]);
        let mut due_count = 0;
        for ((row, &slot), number) in entities.all().zip(&self.live.slots).zip(0..) {
            let last = &cadences[slot as usize];
            let revision = revision.map(|at| u64::from_ne_bytes(bytes(&row[at..])));
            let interval_ns = interval.map_or(0, |at| i64::from_ne_bytes(bytes(&row[at..])));
            let has_waited = match mode {
                TickMode::Normal => interval_ns <= 0 || scheduled_ns.saturating_sub(last.scheduled_ns) >= interval_ns,
                TickMode::Shed => false,
                TickMode::Final => true,
            };
            let is_leaving = leaving.is_some_and(|at| row[at] != 0);
            if is_leaving {
                turn.departed.push(slot);
            }
            // Nobody could foresee who is due, so there is no branch on it.
            let is_revised = revision.is_none_or(|revision| revision != last.revision);
            (due_rows[due_count], due_slots[due_count]) = (number, slot);
            due_count += usize::from(has_waited & is_revised | is_leaving | (last.scheduled_ns == NEVER));
        }
        turn.due.rows.truncate(due_count);
        turn.due.slots.truncate(due_count);
        for (&number, &slot) in turn.due.rows.iter().zip(&turn.due.slots) {
            let revision = revision.map_or(0, |at| u64::from_ne_bytes(bytes(&entities.onward(number)[at..])));
            cadences[slot as usize] = Cadence { scheduled_ns, revision };
        }
        turn.due.find_runs();
    }

    fn admit(&mut self, id: u64, key: &[u8]) -> u32 {
        let key_bytes = self.format.cell_type(self.key).size_bytes();
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            let count = self.ids.len() + 1;
            self.ids.push(0);
            self.keys.resize(count * key_bytes, 0);
            self.positions.push(0);
            self.cadences.push(Cadence::default());
            self.heads.grow(count);
            count as u32 - 1
        });
        self.ids[slot as usize] = id;
        self.keys[slot as usize * key_bytes..][..key_bytes].copy_from_slice(&key[..key_bytes]);
        self.cadences[slot as usize].scheduled_ns = NEVER;
        self.slot_of_id.insert(id, slot);
        slot
    }

    /// Frees the slot of an entity that has left.
    pub fn forget(&mut self, slot: u32) {
        self.slot_of_id.remove(&self.id(slot));
        self.free_slots.push(slot);
    }
}
