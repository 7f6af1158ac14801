//! Encodes one type of component for the entities of a block, from its tables or from serialized messages.

use prost_reflect::MessageDescriptor;

use crate::block::{BLOCK_LEN, Block, Holders, Mask, Members, places};
use crate::cell::CellType;
use crate::engine::Snapshot;
use crate::error::{ErrorKind, Result};
use crate::gate::Gate;
use crate::layout::Layout;
use crate::plan::{Plan, Step, put_all};
use crate::raw::RawMemory;
use crate::rows::{Row, RowIndex};
use crate::schema::{self, ENVELOPE};
use crate::template::Template;
use crate::wire::{Key, Put};

/// One declared table, and which of this tick's rows are whose.
#[derive(Debug)]
struct BoundTable {
    /// Its place in the layout, and so in a snapshot.
    position: usize,
    plan: Plan,
    entity_input: Option<usize>,
    index: RowIndex,
}

impl BoundTable {
    #[inline]
    fn rows_of<'a>(&'a self, entity: &'a u32, snapshot: &'a Snapshot) -> impl Iterator<Item = Row<'a>> {
        self.index.rows_of(entity).iter().map(|&row| snapshot.tables[self.position].row(row as usize))
    }

    /// Appends the list that this table holds for `entity`, and says whether it has any element.
    fn put_list(&self, entity: &u32, snapshot: &Snapshot, out: &mut Vec<u8>) -> bool {
        let rows = self.rows_of(entity, snapshot);
        match (&self.plan.steps[..], &self.plan.list) {
            ([Step::Leaf(leaf)], Some(list)) if list.is_packed() => out
                .put_nested(Key::delimited(list.number()), |out| {
                    rows.filter_map(|row| leaf.value(row)).map(|value| value.put(out)).count() > 0
                }),
            (steps, _) => rows.fold(false, |known, row| put_all(steps, row, out) | known),
        }
    }
}

/// Where a component's content comes from.
#[derive(Debug)]
struct Content {
    /// The keys of Entity.components, and of this type within Component.
    keys: [Key; 2],
    fields: Option<BoundTable>,
    /// In the order of their field numbers.
    lists: Vec<BoundTable>,
    /// This tick's serialized messages of the type, as positions in the snapshot.
    messages: Vec<usize>,
    message_index: RowIndex,
}

impl Content {
    fn tables(&mut self) -> impl Iterator<Item = &mut BoundTable> {
        self.fields.iter_mut().chain(&mut self.lists)
    }

    #[inline]
    fn put_wrapped(&self, out: &mut Vec<u8>, fields: impl FnOnce(&mut Vec<u8>) -> bool) {
        out.put_nested(self.keys[0], |out| out.put_nested(self.keys[1], fields));
    }

    /// Appends every instance that `entity` has. One with nothing known is absent.
    fn put(&self, entity: &u32, snapshot: &Snapshot, out: &mut Vec<u8>) {
        if !self.lists.is_empty() {
            return self.put_wrapped(out, |out| self.put_with_lists(entity, snapshot, out));
        }
        if let Some(table) = &self.fields {
            for row in table.rows_of(entity, snapshot) {
                self.put_wrapped(out, |out| put_all(&table.plan.steps, row, out));
            }
        }
        for &message in self.message_index.rows_of(entity) {
            let bytes = snapshot.messages[self.messages[message as usize]].bytes;
            self.put_wrapped(out, |out| {
                out.extend_from_slice(bytes);
                !bytes.is_empty()
            });
        }
    }

    /// Appends the lists and the other fields, merged into number order.
    fn put_with_lists(&self, entity: &u32, snapshot: &Snapshot, out: &mut Vec<u8>) -> bool {
        let start = out.len();
        let mut lists = self.lists.iter().peekable();
        if let Some((table, row)) = self.fields.as_ref().and_then(|t| Some((t, t.rows_of(entity, snapshot).next()?))) {
            let mut known = false;
            for step in &table.plan.steps {
                while let Some(list) = lists.next_if(|list| list.plan.steps[0].key().number() < step.key().number()) {
                    list.put_list(entity, snapshot, out);
                }
                known |= step.put(row, out);
            }
            if !known {
                // The row's constants must go, and they may lie between lists.
                out.truncate(start);
                lists = self.lists.iter().peekable();
            }
        }
        lists.for_each(|list| _ = list.put_list(entity, snapshot, out));
        out.len() > start
    }
}

#[derive(Debug)]
pub struct Component {
    /// Its field number in Component.
    pub number: u32,
    name: String,
    repeats: bool,
    content: Content,
    template: Option<Template>,
    pub gate: Option<Gate>,
}

impl Component {
    pub fn compile(number: u32, message: &MessageDescriptor, layout: &Layout, block: &mut Block) -> Result<Self> {
        let (name, repeats) = (message.name().to_owned(), schema::repeats(message));
        let (mut fields, mut lists) = (None, Vec::new());
        for (position, table) in layout.tables.iter().enumerate().filter(|(_, t)| t.field_number == Some(number)) {
            let plan = Plan::compile(table, message)?;
            let entity_input = plan.format.optional("entity", |cell| cell == CellType::U32)?;
            let bound = BoundTable { position, plan, entity_input, index: RowIndex::default() };
            match &bound.plan.list {
                None if fields.is_none() => fields = Some(bound),
                Some(_) if !repeats => lists.push(bound),
                _ => return Err(ErrorKind::Layout.at(&table.name, "entity", "the component cannot take this table")),
            }
        }
        lists.sort_by_key(|list: &BoundTable| list.plan.steps[0].key().number());
        let keys = [ENVELOPE.components, Key::delimited(number)];
        let content = Content { keys, fields, lists, messages: Vec::new(), message_index: RowIndex::default() };

        let single_row = content.fields.as_ref().filter(|_| content.lists.is_empty() && !repeats).map(|t| &t.plan);
        let (mut template, mut gate) = (None, None);
        if layout.gated.contains(&number) {
            let mut marker = Vec::new();
            content.put_wrapped(&mut marker, |_| true);
            gate = Some(Gate::new(marker, single_row.map(|plan| RawMemory::new(&plan.format, plan.format.required()))));
        } else {
            template = single_row.and_then(|plan| Template::new(&keys, &plan.steps, block));
        }
        Ok(Self { number, name, repeats, content, template, gate })
    }

    /// Checks and indexes this tick's input, leaving what is remembered as it is. Says whether there is work to do.
    pub fn prepare(&mut self, snapshot: &Snapshot, entity_count: usize) -> Result<bool> {
        let mut has_rows = false;
        for BoundTable { position, plan, entity_input, index } in self.content.tables() {
            let rows = &snapshot.tables[*position];
            plan.format.check(rows)?;
            let many = self.repeats || plan.list.is_some();
            index.index_table(&plan.format.table, rows, *entity_input, entity_count, many)?;
            has_rows |= !index.is_empty();
        }
        let Content { fields, messages, message_index, .. } = &mut self.content;
        messages.clear();
        messages.extend((0..snapshot.messages.len()).filter(|&at| snapshot.messages[at].field_number == self.number));
        let entities = messages.iter().map(|&at| snapshot.messages[at].entity_row);
        message_index.index(&self.name, entities, entity_count, self.repeats)?;
        if let (Some(memory), Some(table)) = (self.gate.as_mut().and_then(|gate| gate.rows.as_mut()), fields) {
            memory.raw.locate(&snapshot.tables[table.position]);
        }
        Ok(has_rows || !messages.is_empty() || self.gate.is_some())
    }

    /// Adds to `block` what each of its members publishes of this component.
    pub fn encode(&mut self, members: &Members, snapshot: &Snapshot, block: &mut Block) {
        let content = &self.content;
        let table = content.fields.as_ref().map(|table| (&table.index, &snapshot.tables[table.position]));
        let put = |place: usize, out: &mut Vec<u8>| content.put(&members.rows[place], snapshot, out);
        let everyone = Mask::MAX >> (BLOCK_LEN - members.rows.len());
        if let Some(gate) = &mut self.gate {
            let memory = gate.rows.as_mut().zip(table);
            let suspects = memory.map_or(everyone, |(memory, (index, rows))| memory.update(members, index, rows));
            for place in places(suspects) {
                block.write(place, |out| gate.pass(members.slots[place], out, |out| put(place, out)));
            }
            return;
        }
        let left_over = match (&self.template, table) {
            (Some(template), Some((index, rows))) => template.fill(rows, &Holders::new(members, index), block),
            _ => everyone,
        };
        places(left_over).for_each(|place| block.write(place, |out| put(place, out)));
    }
}
