//! What the due entities publish of one type of component.

use prost_reflect::MessageDescriptor;

use crate::block::Block;
use crate::content::{BoundTable, Content};
use crate::entity_screen::EntityScreen;
use crate::error::Result;
use crate::gate::Gate;
use crate::layout::Layout;
use crate::selection::Members;
use crate::snapshot::Snapshot;
use crate::template::Templates;

#[derive(Debug)]
pub struct Component {
    /// Its field number in Component.
    pub number: u32,
    content: Content,
    pub gate: Option<Gate>,
    templates: Option<Templates>,
}

impl Component {
    pub fn compile(number: u32, message: &MessageDescriptor, layout: &Layout, block: &mut Block) -> Result<Self> {
        let mut content = Content::compile(number, message, layout)?;
        let (keys, gate) = (content.keys, layout.gated.contains(&number).then(|| Gate::new(&content)));
        let table = content.single_row().filter(|_| gate.is_none());
        let templates = table.map(|table| Templates::new(keys, &table.plan.steps, block));
        Ok(Self { number, content, gate, templates })
    }

    /// Checks and indexes this tick's input, leaving what is remembered as it is. Says whether there is work to do.
    pub fn prepare(&mut self, snapshot: &Snapshot, entity_count: usize) -> Result<bool> {
        self.templates.iter_mut().for_each(Templates::start_tick);
        Ok(self.content.prepare(snapshot, entity_count)? || self.gate.as_ref().is_some_and(Gate::has_been_used))
    }

    /// Readies its gate, if it has one, for a tick in which there are `slot_count` slots.
    pub fn start_tick(&mut self, snapshot: &Snapshot, slot_count: usize) {
        if let Some(gate) = &mut self.gate {
            gate.start_tick(&self.content, snapshot, slot_count);
        }
    }

    pub fn gated_tables(&self) -> &[BoundTable] {
        if self.gate.is_some() { &self.content.tables } else { &[] }
    }

    /// Takes some blocks through the gate, if there is one. That comes before any of them is encoded.
    pub fn screen(
        &mut self,
        stretch: &[Members],
        snapshot: &Snapshot,
        entities: &EntityScreen,
        trial_block: &mut Block,
    ) {
        if let Some(gate) = &mut self.gate {
            gate.screen(&mut self.content, stretch, snapshot, entities, trial_block);
        }
    }

    /// Adds to `block` what each of its members publishes of this component. `number` is its place in the stretch.
    #[inline]
    pub fn encode(&mut self, number: usize, members: &Members, snapshot: &Snapshot, block: &mut Block) {
        match &self.gate {
            Some(gate) => gate.deliver(number, members, block),
            None => self.encode_ungated(members, snapshot, block),
        }
    }

    fn encode_ungated(&mut self, members: &Members, snapshot: &Snapshot, block: &mut Block) {
        self.content.select(members.rows);
        if let (Some(templates), Some(table)) = (&mut self.templates, self.content.single_row()) {
            templates.fill(table.rows(snapshot), &mut table.selected, block);
        }
        self.content.put(snapshot, block);
    }
}
