//! One type of component as bytes, from its tables or from serialized messages.

use std::ops::Range;

use prost_reflect::MessageDescriptor;

use crate::block::BLOCK_LEN;
use crate::cell::CellType;
use crate::engine::Snapshot;
use crate::error::{ErrorKind, Result};
use crate::layout::Layout;
use crate::plan::{Plan, Step};
use crate::rows::{RowIndex, Rows};
use crate::schema::{self, ENVELOPE};
use crate::sheet::{Sheet, Steps};
use crate::wire::{Key, Put};

/// Where the bytes of each of up to a block of entities lie, one after another.
#[derive(Debug, Clone)]
pub struct Bounds([usize; BLOCK_LEN + 1]);

impl Bounds {
    #[inline]
    pub fn of(&self, place: usize) -> Range<usize> {
        self.0[place]..self.0[place + 1]
    }

    /// Has `write` append the bytes of each entity to `out`.
    fn collect(count: usize, out: &mut Vec<u8>, mut write: impl FnMut(usize, &mut Vec<u8>)) -> Self {
        let mut bounds = [out.len(); BLOCK_LEN + 1];
        for place in 0..count {
            write(place, out);
            bounds[place + 1] = out.len();
        }
        Self(bounds)
    }
}

/// One declared table, and which of this tick's rows are whose.
#[derive(Debug)]
pub struct BoundTable {
    /// Its place in the layout, and so in a snapshot.
    position: usize,
    pub plan: Plan,
    entity_input: Option<usize>,
    pub index: RowIndex,
}

impl BoundTable {
    pub fn rows<'a>(&self, snapshot: &'a Snapshot) -> &'a Rows<'a> {
        &snapshot.tables[self.position]
    }

    /// Appends `steps` for every row of each of `entities`.
    fn put(
        &self,
        steps: &Steps,
        entities: &[u32],
        snapshot: &Snapshot,
        sheet: &mut Sheet,
        out: &mut Vec<u8>,
    ) -> Bounds {
        let mut bounds = [0; BLOCK_LEN + 1];
        bounds[0] = out.len();
        let mut flush = |numbers: &[u32], owners: &[u8]| {
            sheet.encode(steps, self.rows(snapshot), numbers, |line, bytes| {
                out.extend_from_slice(bytes);
                bounds[usize::from(owners[line]) + 1] = out.len();
            });
        };
        let (mut numbers, mut owners, mut count) = ([0; BLOCK_LEN], [0; BLOCK_LEN], 0);
        for (entity, place) in entities.iter().zip(0..) {
            for &number in self.index.rows_of(entity) {
                if count == BLOCK_LEN {
                    flush(&numbers, &owners);
                    count = 0;
                }
                (numbers[count], owners[count]) = (number, place);
                count += 1;
            }
        }
        flush(&numbers[..count], &owners[..count]);
        // An entity with no row ends where it starts.
        (0..entities.len()).for_each(|place| bounds[place + 1] = bounds[place + 1].max(bounds[place]));
        Bounds(bounds)
    }
}

/// A stretch of a component that has lists: one list, or the other fields that lie between two.
#[derive(Debug)]
struct Part {
    table: usize,
    steps: Steps,
    /// The key that a packed list's elements go under.
    packed_key: Option<Key>,
    is_list: bool,
    bytes: Vec<u8>,
    bounds: Bounds,
}

#[derive(Debug)]
enum Makeup {
    /// Each row of one table is a whole instance.
    Rows(Steps),
    /// In the order of their field numbers.
    Parts(Vec<Part>),
    /// This tick's serialized messages of the type, as positions in the snapshot.
    Messages(Vec<usize>, RowIndex),
}

#[derive(Debug)]
pub struct Content {
    name: String,
    repeats: bool,
    /// The keys of Entity.components, and of this type within Component.
    pub keys: [Key; 2],
    tables: Vec<BoundTable>,
    makeup: Makeup,
}

impl Content {
    pub fn compile(number: u32, message: &MessageDescriptor, layout: &Layout) -> Result<Self> {
        let (repeats, keys) = (schema::repeats(message), [ENVELOPE.components, Key::delimited(number)]);
        let mut tables: Vec<BoundTable> = Vec::new();
        for (position, table) in layout.tables.iter().enumerate().filter(|(_, t)| t.field_number == Some(number)) {
            let plan = Plan::compile(table, message)?;
            if (repeats && plan.list.is_some()) || tables.iter().any(|other| other.plan.list == plan.list) {
                return Err(ErrorKind::Layout.at(&table.name, "entity", "the component cannot take this table"));
            }
            let entity_input = plan.format.optional("entity", |cell| cell == CellType::U32)?;
            tables.push(BoundTable { position, plan, entity_input, index: RowIndex::default() });
        }
        let makeup = match &tables[..] {
            [] => Makeup::Messages(Vec::new(), RowIndex::default()),
            [BoundTable { plan: Plan { steps, list: None, .. }, .. }] => {
                Makeup::Rows(Steps::new(vec![Step::Nested(keys[0], vec![Step::Nested(keys[1], steps.clone())])]))
            }
            _ => Makeup::Parts(parts(&tables)),
        };
        Ok(Self { name: message.name().into(), repeats, keys, tables, makeup })
    }

    /// The table, if one row of it is all that an entity has of this component.
    pub fn single_row(&self) -> Option<&BoundTable> {
        self.tables.first().filter(|_| matches!(self.makeup, Makeup::Rows(_)) && !self.repeats)
    }

    /// Checks and indexes this tick's input, and says whether there is any.
    pub fn prepare(&mut self, snapshot: &Snapshot, entity_count: usize) -> Result<bool> {
        if let Makeup::Messages(positions, index) = &mut self.makeup {
            let is_ours = |&at: &usize| snapshot.messages[at].field_number == self.keys[1].number();
            positions.clear();
            positions.extend((0..snapshot.messages.len()).filter(is_ours));
            let entities =
                positions.iter().map(|&at| u32::try_from(snapshot.messages[at].entity_row).unwrap_or(u32::MAX));
            index.index(&self.name, entities, entity_count, self.repeats)?;
            return Ok(!positions.is_empty());
        }
        for BoundTable { position, plan, entity_input, index } in &mut self.tables {
            let (rows, many) = (&snapshot.tables[*position], self.repeats || plan.list.is_some());
            plan.format.check(rows)?;
            index.index_table(&plan.format.table, rows, *entity_input, entity_count, many)?;
        }
        Ok(self.tables.iter().any(|table| !table.index.is_empty()))
    }

    /// Whether this tick's input has anything of `entity`.
    #[inline]
    pub fn mentions(&self, entity: &u32) -> bool {
        match &self.makeup {
            Makeup::Messages(_, index) => !index.rows_of(entity).is_empty(),
            _ => self.tables.iter().any(|table| !table.index.rows_of(entity).is_empty()),
        }
    }

    /// Appends every instance that each of up to a block of `entities` has. One with nothing known is absent.
    pub fn put(&mut self, entities: &[u32], snapshot: &Snapshot, sheet: &mut Sheet, out: &mut Vec<u8>) -> Bounds {
        let keys = self.keys;
        match &mut self.makeup {
            Makeup::Rows(steps) => self.tables[0].put(steps, entities, snapshot, sheet, out),
            Makeup::Messages(positions, index) => Bounds::collect(entities.len(), out, |place, out| {
                let messages =
                    index.rows_of(&entities[place]).iter().map(|&at| &snapshot.messages[positions[at as usize]]);
                for message in messages.filter(|message| !message.bytes.is_empty()) {
                    out.put_two_headers(keys, message.bytes.len());
                    out.extend_from_slice(message.bytes);
                }
            }),
            Makeup::Parts(parts) => {
                for Part { table, steps, bytes, bounds, .. } in parts.iter_mut() {
                    bytes.clear();
                    *bounds = self.tables[*table].put(steps, entities, snapshot, sheet, bytes);
                }
                Bounds::collect(entities.len(), out, |place, out| join(parts, keys, place, out))
            }
        }
    }
}

/// Sorts the steps of all tables into number order, and cuts them where the table changes.
fn parts(tables: &[BoundTable]) -> Vec<Part> {
    let mut steps: Vec<_> =
        (0..tables.len()).flat_map(|at| tables[at].plan.steps.iter().map(move |s| (at, s))).collect();
    steps.sort_by_key(|(_, step)| step.key().number());
    let part = |run: &[(usize, &Step)]| {
        let (table, list) = (run[0].0, tables[run[0].0].plan.list.as_ref());
        Part {
            table,
            steps: Steps::new(run.iter().map(|&(_, step)| step.clone()).collect()),
            packed_key: list.filter(|list| list.is_packed()).map(|list| Key::delimited(list.number())),
            is_list: list.is_some(),
            bytes: Vec::new(),
            bounds: Bounds([0; BLOCK_LEN + 1]),
        }
    };
    steps.chunk_by(|left, right| left.0 == right.0).map(part).collect()
}

/// Appends one entity's component, made of its parts. Constants go only with a row that knows something.
#[inline]
fn join(parts: &[Part], keys: [Key; 2], place: usize, out: &mut Vec<u8>) {
    let row_is_known =
        parts.iter().any(|part| !part.is_list && part.bounds.of(place).len() > part.steps.constant_bytes);
    let filled = parts.iter().filter(|part| (part.is_list || row_is_known) && !part.bounds.of(place).is_empty());
    let pieces = filled.map(|part| (part.packed_key, &part.bytes[part.bounds.of(place)]));
    let size_bytes =
        pieces.clone().map(|(key, bytes)| key.map_or(bytes.len(), |key| key.size_around(bytes.len()))).sum();
    if size_bytes > 0 {
        out.put_two_headers(keys, size_bytes);
        for (packed_key, bytes) in pieces {
            match packed_key {
                Some(key) => out.put_bytes(key, bytes),
                None => out.extend_from_slice(bytes),
            }
        }
    }
}
