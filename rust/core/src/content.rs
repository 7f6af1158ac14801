//! One type of component as bytes, from its tables or from serialized messages.

use std::ops::Range;

use prost_reflect::MessageDescriptor;

use crate::block::Block;
use crate::cell::CellType;
use crate::error::{ErrorKind, Result};
use crate::layout::Layout;
use crate::mask::{BLOCK_LEN, Mask};
use crate::plan::{Plan, Step};
use crate::row_encoder::RowEncoder;
use crate::row_index::{BlockRows, RowIndex};
use crate::rows::Rows;
use crate::schema::{self, ENVELOPE};
use crate::small_message::SmallMessage;
use crate::snapshot::Snapshot;
use crate::table_memory::Source;
use crate::template::Templates;
use crate::wire::{Key, TWO_HEADERS_ROOM_BYTES, TwoKeys};

/// One declared table, and which of this tick's rows are whose.
#[derive(Debug)]
pub struct BoundTable {
    /// Its place in the layout, and so in a snapshot.
    position: usize,
    pub plan: Plan,
    /// Whether an entity may have several rows.
    pub has_many: bool,
    entity_input: Option<usize>,
    pub index: RowIndex,
    /// The rows of the block at hand.
    pub selected: BlockRows,
}

impl BoundTable {
    pub fn rows<'a>(&self, snapshot: &'a Snapshot) -> &'a Rows<'a> {
        &snapshot.tables[self.position]
    }

    /// The cells that decide its bytes. It has rows in `snapshot`.
    pub fn sources<'a>(&'a self, snapshot: &'a Snapshot) -> impl Iterator<Item = Source> + Clone + 'a {
        let (format, rows) = (&self.plan.format, self.rows(snapshot));
        format.required().map(move |input| (self.position, format.cell_range(input, rows)))
    }

    /// Whether it has, in this tick, exactly one row for each entity and in their order.
    pub fn has_one_row_each(&self) -> bool {
        self.index.is_aligned() && !self.has_many
    }

    /// Makes the rows of up to a block of `entities` the selected ones.
    pub fn select(&mut self, entities: &[u32]) {
        self.index.select(entities, &mut self.selected);
    }
}

/// Some neighbouring fields of a component, which one table fills: a list, or the other fields that lie between two.
#[derive(Debug)]
struct Part {
    table: usize,
    encoder: RowEncoder,
    /// The key that a packed list's elements go under.
    packed_key: Option<Key>,
    /// Where in the arena each selected row's bytes lie.
    lines: Vec<Range<usize>>,
}

impl Part {
    fn new(table: usize, steps: Vec<Step>, packed_key: Option<Key>) -> Self {
        Self { table, encoder: RowEncoder::new(steps), packed_key, lines: Vec::new() }
    }

    fn encode(&mut self, tables: &[BoundTable], snapshot: &Snapshot, block: &mut Block) {
        let table = &tables[self.table];
        self.lines.clear();
        self.encoder.encode(table.rows(snapshot), &table.selected.numbers, &mut block.arena, &mut self.lines);
    }

    /// Each line with the place of its entity.
    fn placed_lines<'a>(&'a self, tables: &'a [BoundTable]) -> impl Iterator<Item = (usize, Range<usize>)> + 'a {
        let places = tables[self.table].selected.places.iter().map(|&place| usize::from(place) % BLOCK_LEN);
        places.zip(self.lines.iter().cloned())
    }

    /// The size of a packed list's content, for each place.
    fn packed_sizes(&self, tables: &[BoundTable]) -> impl Iterator<Item = (usize, usize)> + use<> {
        let mut sizes = [0; BLOCK_LEN];
        self.placed_lines(tables).for_each(|(place, line)| sizes[place] += line.len());
        sizes.into_iter().enumerate().filter(|&(_, size_bytes)| size_bytes > 0)
    }
}

/// What the instances of a component are made of.
#[derive(Debug)]
enum Makeup {
    /// Each row of one table is a whole instance, headers included.
    Rows(Part),
    /// In the order of their field numbers.
    Parts(Vec<Part>),
    /// This tick's serialized messages of the type, as positions in the snapshot.
    Messages { positions: Vec<usize>, index: RowIndex, selected: BlockRows },
}

/// How one type of component is encoded.
#[derive(Debug)]
pub struct Content {
    name: String,
    repeats: bool,
    /// The keys of Entity.components, and of this type within Component.
    pub keys: [Key; 2],
    pub tables: Vec<BoundTable>,
    makeup: Makeup,
    /// Working memory for `fill`.
    lone_rows: BlockRows,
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
            let (has_many, (index, selected)) = (repeats || plan.list.is_some(), Default::default());
            tables.push(BoundTable { position, plan, has_many, entity_input, index, selected });
        }
        let makeup = match &tables[..] {
            [] => {
                Makeup::Messages { positions: Vec::new(), index: RowIndex::default(), selected: BlockRows::default() }
            }
            [BoundTable { plan: Plan { steps, list: None, .. }, .. }] => Makeup::Rows(Part::new(
                0,
                vec![Step::Nested(keys[0], vec![Step::Nested(keys[1], steps.clone())])],
                None,
            )),
            _ => Makeup::Parts(parts(&tables)),
        };
        Ok(Self { name: message.name().into(), repeats, keys, tables, makeup, lone_rows: BlockRows::default() })
    }

    /// The table that fills the fields outside lists, if an entity has at most one row of it.
    pub fn main_table(&self) -> Option<&BoundTable> {
        self.tables.iter().find(|table| !table.has_many)
    }

    /// Offers `templates` the selected rows of the main table that are all that their entity has of this component.
    pub fn fill(&mut self, templates: &mut Templates, snapshot: &Snapshot, block: &mut Block) {
        let lists = self.tables.iter().filter(|table| table.has_many);
        let list_holders = lists.fold(0, |holders, table| holders | table.selected.holders());
        let Some(table) = self.tables.iter_mut().find(|table| !table.has_many) else { return };
        if list_holders == 0 {
            return templates.fill(table.rows(snapshot), &mut table.selected, block);
        }
        table.selected.split_off(!list_holders, &mut self.lone_rows);
        templates.fill(table.rows(snapshot), &mut self.lone_rows, block);
        table.selected.append(&self.lone_rows);
    }

    /// Checks and indexes this tick's input, and says whether there is any. `messages` are the positions of its own.
    pub fn prepare(&mut self, snapshot: &Snapshot, messages: &[usize], entity_count: usize) -> Result<bool> {
        if let Makeup::Messages { positions, index, .. } = &mut self.makeup {
            messages.clone_into(positions);
            let entities =
                positions.iter().map(|&at| u32::try_from(snapshot.messages[at].entity_row).unwrap_or(u32::MAX));
            index.index(&self.name, entities, entity_count, self.repeats)?;
            return Ok(!positions.is_empty());
        }
        for BoundTable { position, plan, has_many, entity_input, index, .. } in &mut self.tables {
            let rows = &snapshot.tables[*position];
            plan.format.check(rows)?;
            index.index_table(&plan.format.table, rows, *entity_input, entity_count, *has_many)?;
        }
        Ok(self.tables.iter().any(|table| !table.index.is_empty()))
    }

    /// Selects the input of up to a block of `entities`, which ascend.
    pub fn select(&mut self, entities: &[u32]) {
        match &mut self.makeup {
            Makeup::Messages { index, selected, .. } => index.select(entities, selected),
            _ => self.tables.iter_mut().for_each(|table| table.select(entities)),
        }
    }

    /// Marks the places whose selected input has a message.
    pub fn message_holders(&self) -> Mask {
        if let Makeup::Messages { selected, .. } = &self.makeup { selected.holders() } else { 0 }
    }

    /// Gives each place of `block` every instance that its selected input makes. One with nothing known is absent.
    pub fn put(&mut self, snapshot: &Snapshot, block: &mut Block) {
        match &mut self.makeup {
            Makeup::Rows(_) | Makeup::Parts(_) if self.tables.iter().all(|table| table.selected.numbers.is_empty()) => {
            }
            Makeup::Rows(part) => {
                part.encode(&self.tables, snapshot, block);
                block.give(part.placed_lines(&self.tables));
            }
            Makeup::Parts(parts) => {
                parts.iter_mut().for_each(|part| part.encode(&self.tables, snapshot, block));
                join(parts, &self.tables, self.keys, block);
            }
            Makeup::Messages { positions, selected, .. } => {
                let messages = selected.numbers.iter().map(|&at| snapshot.messages[positions[at as usize]].bytes);
                for (message, &place) in messages.zip(&selected.places).filter(|(message, _)| !message.is_empty()) {
                    block.give_written(place.into(), |arena| {
                        arena.put_two_headers(self.keys, message.len());
                        arena.append(message);
                    });
                }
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
        let packed = tables[run[0].0].plan.list.as_ref().filter(|list| list.is_packed());
        let steps = run.iter().map(|&(_, step)| step.clone()).collect();
        Part::new(run[0].0, steps, packed.map(|list| Key::delimited(list.number())))
    };
    steps.chunk_by(|left, right| left.0 == right.0).map(part).collect()
}

/// Gives each place its component: the headers, and then the lines of each part.
fn join(parts: &mut [Part], tables: &[BoundTable], keys: [Key; 2], block: &mut Block) {
    if parts.iter().any(|part| part.encoder.constant_bytes > 0) {
        drop_lone_constants(parts, tables);
    }
    let holders = tables.iter().fold(0, |holders, table| holders | table.selected.holders());
    block.enclose(TwoKeys::new(keys), holders, |block| {
        for part in parts.iter() {
            if let Some(key) = part.packed_key {
                for (place, size_bytes) in part.packed_sizes(tables) {
                    let mut header = SmallMessage::default();
                    header.add_header(key, size_bytes);
                    block.arena.append(&[0; TWO_HEADERS_ROOM_BYTES]);
                    block.give_copy(place, header.bytes());
                }
            }
            block.give(part.placed_lines(tables));
        }
    });
}

/// Constants outside lists go only with a row that knows something, in whichever part.
fn drop_lone_constants(parts: &mut [Part], tables: &[BoundTable]) {
    let mut known_rows: Mask = 0;
    for part in parts.iter().filter(|part| !tables[part.table].has_many) {
        for (place, line) in part.placed_lines(tables) {
            known_rows |= Mask::from(line.len() > part.encoder.constant_bytes) << place;
        }
    }
    for part in parts.iter_mut().filter(|part| !tables[part.table].has_many) {
        let lines = part.lines.iter_mut().zip(&tables[part.table].selected.places);
        lines.filter(|&(_, place)| known_rows >> place & 1 == 0).for_each(|(line, _)| line.end = line.start);
    }
}
